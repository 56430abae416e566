#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "base/errors.h"

namespace adlda {

/// What a cell says of its document. If it names no category and is not `is_none`, it says nothing.
struct Labels {
  bool is_missing() const { return categories.empty() && !is_none; }

  std::vector<std::string> categories{};
  bool is_none = false;  // The document was checked, and is in no category.
};

/// Finds what the cells of a column of labels mean, where that depends on the other cells: which are marks
/// for a missing value, which join several labels, and which spell one name in two ways.
class LabelColumn {
 public:
  /// `known` lists the categories that there are already, whose spelling is kept. `none_label` may be empty.
  LabelColumn(std::vector<std::string> known, std::string_view none_label);

  /// Counts a row whose `Record::label` is `packed`. Returns the number of its cell among the distinct ones,
  /// or nothing once there are more of those than any column of labels has.
  std::optional<std::size_t> add(std::string_view packed);
  /// Whether a cell may turn out to have no label. That can be known before the column has been read.
  static bool may_be_missing(std::string_view packed);

  /// The meaning of each distinct cell, by its number. Throws InputError for names that differ only in case
  /// or spaces, since they may be one category or two.
  std::vector<Labels> resolve(Messages& messages) const;

 private:
  struct Cell {
    std::size_t number;
    std::uint64_t rows = 0;
  };

  std::vector<std::string> known_;
  std::string none_label_;
  std::map<std::string, Cell, std::less<>> cells_;
  std::size_t num_single_labels_ = 0;
  bool has_too_many_ = false;
};

}  // namespace adlda
