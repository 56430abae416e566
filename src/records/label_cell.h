#pragma once

#include <span>
#include <string>
#include <vector>

#include "base/errors.h"

namespace adlda {

/// What `Record::label` holds for a cell with these labels: each label, followed by a line break. A cell with
/// none gives a line break alone, which tells it from a record that has no such cell.
std::string packed_labels(std::span<const std::string> labels);
std::vector<std::string> unpacked_labels(std::string_view packed);

/// Reads and packs the labels in a cell of any format. It may hold one label, a list as JSON, Python or a
/// database writes it, or an annotation of Label Studio or doccano. Throws BadRecord for any other structure.
std::string read_label_cell(std::string_view cell, const FileLine& at);

/// A label with single spaces, and without the zeros that a spreadsheet adds to a whole number.
std::string tidy_label(std::string_view label);

}  // namespace adlda
