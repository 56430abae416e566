#pragma once

#include "jobs/inference.h"
#include "recommend/recommender.h"

namespace adlda {

/// Collective. Rank 0 reads the file, and every rank gets the index.
std::unique_ptr<Recommender> load_index(const std::filesystem::path& path, FileGuard& guard,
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

/// It makes few sweeps by default: inference dominates the running time, and topics have a small weight in a
/// score.
MixInferrer make_post_inferrer(const TopicModel& model, Options options);
PostReader post_reader(const MixInferrer& inferrer, std::size_t excerpt_characters = 0,
                       std::uint64_t first_number = 0);

/// Collective. Adds all of `records` to every rank's index, or none if one is bad. Returns each record's
/// item.
std::vector<std::uint32_t> add_posts(Recommender& index, RecordStream& records, const MixInferrer& inferrer,
                                     std::size_t excerpt_characters, Messages& messages,
                                     bool has_integer_ids = false);

/// Writes an index of the input's posts and clicks, and of those of an older one.
void run_indexing(TopicModel model, Input input, Workers workers, Messages& messages);

}  // namespace adlda
