#pragma once

#include "corpus/record_stream.h"
#include "logs/pairs.h"
#include "recommend/index/live_index.h"

namespace adlda {

IndexSettings index_settings(const Options& options);

/// Collective. The log that `option` names, on rank 0. It is empty if there is none.
PairLog read_log(const Input& input, const Option<std::string>& option, Communicator& ranks,
                 Messages& messages);

/// Throws InputError if an option that chooses a log's columns or rows is given without a log.
void check_log_options(const Options& options);
/// The option's column of times may be the posts' or the log's. Throws InputError if it is neither's.
void check_time_column(const Options& options, const PairLog& log, bool posts_have_times);

/// `input` as posts, queries or logs are read for an index with this time zone, which may be empty. They may
/// lack the column of times.
Input for_index(Input input, const std::string& time_zone, bool needs_ids);

/// The posts and clicks of `given`, as an update of `store`. `model` is the one that is to take over, if any.
IndexUpdate read_update(Store& store, std::shared_ptr<const TopicModel> model, const Input& given,
                        Workers workers, Messages& messages);

/// Writes an index of the input's posts and clicks, and of those of an older one.
void run_indexing(TopicModel topics, const Input& input, Workers workers, Messages& messages);

}  // namespace adlda
