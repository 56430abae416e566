#pragma once

#include "io/file.h"
#include "model/exchange/import_options.h"
#include "model/exchange/vw_rows.h"

// Vowpal Wabbit's readable model: a header, then for each hashed row its number and K counts plus rho.
namespace adlda {

/// The words of the result are the rows' numbers, unless `options` names a vocabulary.
TopicModel import_vw(const std::string& path, const Options& options);
void export_vw(const TopicModel& model, std::optional<std::size_t> bits, AtomicFile& file,
               Messages& messages);

/// Whether the model's words are the numbers of 2^b rows, in order.
bool has_vw_rows(const TopicModel& model);

/// The value of the flag with this `id` in a model's `foreign_options`.
std::optional<std::string> foreign_option(std::string_view options, std::string_view id);

}  // namespace adlda
