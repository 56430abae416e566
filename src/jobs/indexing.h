#pragma once

#include "corpus/record_stream.h"
#include "logs/pairs.h"
#include "recommend/recommender.h"

namespace adlda {

std::unique_ptr<Recommender> make_index(TopicModel model, const Options& options);
/// Collective. Rank 0 reads the file, and every rank gets the index.
std::unique_ptr<Recommender> load_index(const std::filesystem::path& path, const Input& input,
                                        Communicator& ranks);

/// Collective. The log that `option` names, on rank 0. It is empty if there is none.
PairLog read_log(const Input& input, const Option<std::string>& option, Communicator& ranks,
                 Messages& messages);

/// Throws InputError if an option that chooses a log's columns or rows is given without a log.
void check_log_options(const Options& options);

/// Collective. Adds the clicks of rank 0's `log`, which may be empty. The option's column of times may be the
/// posts' or the log's, so only now can it be refused for being neither's.
void add_log(Recommender& index, const PairLog& log, const Options& options, Communicator& ranks,
             Messages& messages);

/// `input` as posts or queries are read for `index`. They may lack the column of times, which may be a log's.
Input for_index(const Recommender& index, Input input, bool needs_ids);

/// Collective. Adds all of `records` to every rank's index, or none if one is bad. Returns each record's
/// item.
std::vector<ItemId> add_posts(Recommender& index, RecordStream& records, std::size_t excerpt_characters,
                              Messages& messages, bool has_integer_ids = false);

/// Writes an index of the input's posts and clicks, and of those of an older one.
void run_indexing(TopicModel model, const Input& input, Workers workers, Messages& messages);

}  // namespace adlda
