#include <fmt/format.h>
#include <fmt/ranges.h>

#include "analysis/analyzer.h"
#include "base/signals.h"
#include "cli/program.h"
#include "compat/plda_corpus.h"
#include "compat/programs.h"
#include "corpus/record_stream.h"
#include "model/exchange/exchange.h"

namespace adlda {
namespace {

void infer_as_plda(const PldaFlags& flags, Messages& messages) {
  FileGuard guard;
  guard.writes_standard_output();
  Options priors;
  priors.set(opt::import_alpha, flags[plda::alpha]);
  priors.set(opt::import_beta, flags[plda::beta]);
  const TopicModel model = import_plda(flags[plda::model_file], priors, guard, /*takes_any_bytes=*/true);
  const InferenceSchedule schedule{.chains = 1,
                                   .burn_in = flags[plda::burn_in],
                                   .samples = flags.iterations - flags[plda::burn_in],
                                   .min_draws = 0};
  const Analyzer analyzer(
      model, {.method = InferenceMethod::gibbs, .schedule = schedule, .seed = flags[plda::seed]});
  SingleProcess alone;
  ThreadPool threads(flags[plda::threads]);
  RecordStream records(Source::of(std::make_unique<PldaCorpusReader>(flags[plda::inference_data_file],
                                                                     nullptr, guard, messages)),
                       {alone, threads});
  AtomicFile file(flags[plda::inference_result_file], guard);
  records.map(
      16 * model.num_topics(),
      [&](const RecordView& record, Tokenizer& tokenizer) {
        const BagOfWords words = analyzer.bag_of_words(record.tokenize(tokenizer));
        std::vector<double> counts(model.num_topics());
        if (!words.known.empty()) {
          for (const TopicCount& cell : analyzer.count_topics(words.known).listed)
            counts[to_index(cell.topic)] = cell.count;
        }
        return fmt::format("{:g}\n", fmt::join(counts, " "));
      },
      [&](std::span<const std::string> rows) {
        for (const std::string& row : rows) file.write(row);
        file.deliver();
      });
  file.commit();
}

}  // namespace

int run_plda_infer(const std::vector<std::string>& words) {
  clean_up_on_signals();
  const auto body = [&](Communicator& /*alone*/, Console& console) {
    if (const auto help = plda_help(PldaProgram::infer, words)) {
      console.result(*help);
    } else {
      infer_as_plda(parse_plda_flags(PldaProgram::infer, words, console), console);
    }
    return exit_done;
  };
  return run_program("infer", Launch::serial, body, plda_failure);
}

}  // namespace adlda
