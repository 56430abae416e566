#include <fmt/format.h>
#include <fmt/ranges.h>

#include <cmath>

#include "base/machine.h"
#include "base/signals.h"
#include "base/strings.h"
#include "cli/program.h"
#include "compat/programs.h"
#include "compat/vw_examples.h"
#include "compat/vw_flags.h"
#include "io/file_guard.h"
#include "model/exchange/exchange.h"
#include "model/model_file.h"
#include "variational/online_lda.h"
#include "variational/variational_trainer.h"

namespace adlda {
namespace {

StartingCounts vw_initial_counts(const VwFlags& flags) {
  if (flags.initial) {
    return [&counts = flags.initial->counts](WordId row, std::span<float> values) {
      for (const TopicCount& cell : counts.of_word(row))
        values[to_index(cell.topic)] = static_cast<float>(cell.count);
    };
  }
  // VW's own random generator and initialization, so that the topics match VW's.
  const double scale =
      200 * flags[vw::corpus_documents] / static_cast<double>(flags[vw::topics] * flags.rows.size());
  return [scale, stride = std::bit_ceil(2 * flags[vw::topics] + 1)](WordId row, std::span<float> values) {
    std::uint64_t state = to_index(row) * stride;
    for (float& value : values) {
      state = 0xEECE66D5DEECE66D * state + 2147483647;
      const double uniform = static_cast<double>(state++ >> 25 & 0x7FFFFF) * 0x1p-23;
      value = static_cast<float>((1 - std::log(uniform + 1e-6)) * scale);
    }
  };
}

class VwLearner {
 public:
  VwLearner(const VwFlags& flags, FileGuard& guard)
      : flags_(flags),
        lda_(flags.rows.size(),
             {{std::vector(flags[vw::topics], flags[vw::alpha]), flags[vw::rho]},
              {},
              0,
              supported_simd().back()},
             {static_cast<float>(flags[vw::epsilon]), 10'000, 1e-10F}, {alone_, one_thread_}) {
    if (flags.has(vw::predictions)) predictions_.emplace(flags[vw::predictions], guard);
    lda_.topics().start_from(vw_initial_counts(flags), one_thread_);
  }

  void add(std::string_view tag, std::span<const Term> terms) {
    put_terms(minibatch_[0], terms);
    tags_.emplace_back(tag);
    has_words_ |= !terms.empty();
    if (tags_.size() == flags_[vw::minibatch]) end_minibatch();
  }

  void end_minibatch() {
    auto tag = tags_.begin();
    const FitVisitor predict = [&](std::size_t, std::span<const Term>, const DocumentFit& fit) {
      if (predictions_)
        predictions_->write(
            fmt::format("{:g}{}{}\n", fmt::join(fit.gamma(), " "), tag->empty() ? "" : " ", *tag));
      ++tag;
    };
    if (flags_[vw::test_only] || !has_words_) {
      lda_.fit(minibatch_, predict);
    } else {
      const StepSchedule schedule{flags_[vw::power_t], flags_[vw::initial_t], flags_[vw::learning_rate]};
      lda_.update(minibatch_, schedule.step(++updates_), flags_[vw::corpus_documents], predict);
    }
    minibatch_[0].clear();
    tags_.clear();
    has_words_ = false;
  }

  void deliver_predictions() {
    if (predictions_) predictions_->deliver();
  }

  void commit_predictions() {
    if (predictions_) predictions_->commit();
  }

  TopicModel model() const {
    TopicModel model{Algorithm::online_vb, {}, {}, lda_.priors(), ModelCounts(flags_[vw::topics]),
                     flags_.kept};
    lda_.topics().for_each_row(flags_[vw::rho], [&](WordId row, std::span<const TopicCount> counts) {
      model.lexicon.add(std::to_string(to_index(row)), 0);
      model.counts.add_word(counts);
    });
    return model;
  }

 private:
  const VwFlags& flags_;
  SingleProcess alone_;
  ThreadPool one_thread_{1};
  OnlineLda lda_;
  Minibatch minibatch_{Bytes()};
  std::vector<std::string> tags_;
  bool has_words_ = false;
  std::uint64_t updates_ = 0;
  std::optional<AtomicFile> predictions_;
};

/// Flushes the predictions before blocking on input and before failing, since a pipe's reader may be waiting.
bool next_example(VwExamples& examples, VwLearner& learner, std::string& tag, std::vector<Term>& terms) {
  if (!examples.ready()) learner.deliver_predictions();
  try {
    return examples.next(tag, terms);
  } catch (const InputError&) {
    learner.end_minibatch();
    learner.deliver_predictions();
    throw;
  }
}

/// Returns the number of examples. Later passes read them from a temporary file, so no cache can be stale.
std::uint64_t make_passes(const VwFlags& flags, VwLearner& learner, FileGuard& guard, Messages& messages) {
  const auto end_pass = [&](std::size_t pass) {
    learner.end_minibatch();
    if (flags[vw::save_per_pass] && flags.has(vw::final_regressor))
      save_model(learner.model(), fmt::format("{}.{}", flags[vw::final_regressor], pass), guard);
  };
  VwExamples examples(flags[vw::data], flags.rows, guard, messages);
  Documents cache(Storage::disk);
  Bytes tags;
  std::uint64_t num_examples = 0;
  std::vector<Term> terms;
  for (std::string tag;
       num_examples != flags[vw::max_examples] && next_example(examples, learner, tag, terms);
       ++num_examples) {
    learner.add(tag, terms);
    if (flags[vw::passes] == 1) continue;
    cache.add(terms);
    put_string(tags, tag);
  }
  end_pass(0);
  for (std::size_t pass = 1; pass < flags[vw::passes]; ++pass) {
    ByteReader next_tag(tags);
    cache.for_each(
        [&](std::size_t, const std::vector<Term>& cached) { learner.add(next_tag.string(), cached); });
    end_pass(pass);
  }
  return num_examples;
}

void learn_as_vw(const VwFlags& flags, FileGuard& guard, Messages& messages) {
  const bool writes_model =
      flags.has(vw::readable_model) || flags.has(vw::invert_hash) || flags.has(vw::final_regressor);
  const auto needed = static_cast<double>(
      flags.rows.size() *
      (64 + flags[vw::topics] * (sizeof(float) + (writes_model ? sizeof(TopicCount) : 0))));
  if (needed > static_cast<double>(available_memory())) {
    throw InputError(fmt::format("the model needs {}, more than is available", as_size(needed)),
                     "lower -b or --lda");
  }
  for (const std::string& path :
       {flags[vw::readable_model], flags[vw::invert_hash], flags[vw::final_regressor]}) {
    if (!path.empty() && !is_same_file("/dev/stdout", path))
      AtomicFile::reserve(path, guard, path == flags[vw::final_regressor] ? model_magic : "");
  }

  VwLearner learner(flags, guard);
  const std::uint64_t num_examples = make_passes(flags, learner, guard, messages);
  if (num_examples == 0 && (!flags.initial || flags.names_cache)) {
    throw InputError(flags[vw::data] + " holds no examples",
                     "give the text with -d; VW's cache files are not read");
  }
  learner.commit_predictions();
  if (writes_model) {
    const TopicModel model = learner.model();
    if (flags.has(vw::final_regressor)) save_model(model, flags[vw::final_regressor], guard);
    for (const std::string& path : {flags[vw::readable_model], flags[vw::invert_hash]}) {
      if (path.empty()) continue;
      AtomicFile readable(path, guard);
      export_vw(model, std::nullopt, readable, messages);
      readable.commit();
    }
  }
  if (!flags[vw::quiet])
    messages.note(fmt::format("finished run\nnumber of examples = {}\npasses used = {}", num_examples,
                              flags[vw::passes]));
}

}  // namespace

int run_vw(const std::vector<std::string>& words) {
  clean_up_on_signals();
  const auto body = [&](Communicator& /*alone*/, Console& console) {
    FileGuard guard;
    guard.writes_standard_output();
    if (const VwFlags flags = parse_vw_flags(words, guard, console); flags.help) {
      console.result(*flags.help);
    } else {
      learn_as_vw(flags, guard, console);
    }
    return exit_done;
  };
  return run_program("vw", Launch::serial, body, exit_failed);  // VW has one status for all errors.
}

}  // namespace adlda
