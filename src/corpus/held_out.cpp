#include "corpus/held_out.h"

#include <fmt/ranges.h>

namespace adlda {

Input held_out(Input training, const std::string& file) {
  training.paths = {file};
  training.clear(opt::group_by);
  training.clear(opt::label_column);
  for (const OptionGroup* group : {&opt::tokenizing, &opt::filters, &opt::weights}) training.clear(*group);
  training.stop_words = training.whole_words = {};
  return training;
}

LoadOptions shard_for_each_thread(Workers workers) {
  LoadOptions load;
  load.num_shards =
      static_cast<std::size_t>(sum_over(workers.ranks, static_cast<std::int64_t>(workers.threads.size())));
  return load;
}

Corpus load_as_counted(RecordStream& records, Workers workers, bool keep_names) {
  LoadOptions load = shard_for_each_thread(workers);
  load.as_counted = true;
  load.keep_names = keep_names;
  return load_corpus(records, load, workers);
}

Corpus load_held_out(const Input& input, const TextSettings& settings, Workers workers, Messages& messages) {
  return load_held_out(RecordStream::open(input, settings, workers, messages), input, workers);
}

Corpus load_held_out(RecordStream records, const Input& input, Workers workers) {
  Corpus corpus = load_as_counted(records, workers);
  run_on_all_ranks(workers.ranks, [&] {
    if (corpus.lexicon.size() > 0) return;
    throw InputError(fmt::format("{}: no words to score the topics against", fmt::join(input.paths, ", ")),
                     fmt::format("check the file and {}", opt::format));
  });
  return corpus;
}

}  // namespace adlda
