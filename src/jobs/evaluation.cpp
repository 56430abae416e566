#include "jobs/evaluation.h"

#include "base/unicode.h"
#include "corpus/held_out.h"
#include "evaluate/perplexity.h"
#include "io/line_reader.h"
#include "jobs/new_text.h"
#include "jobs/tag_scoring.h"

namespace adlda {

std::vector<std::size_t> Evaluation::weakest_few() const {
  std::vector<std::size_t> order = weakest_first(scores);
  std::erase_if(order, [&](std::size_t topic) { return !curation.is_shown(topic); });
  order.resize(std::clamp<std::size_t>(order.size() / 5, 1, 10));
  return order;
}

namespace {

Evaluation evaluate_lists(WordLists topics, const Corpus& text, Workers workers, Curation curation) {
  Evaluation result;
  result.scores = score_topics(topics, ScoringText(text, workers));
  WordLists shown;
  std::vector<Coherence> shown_scores;
  for (std::size_t topic = 0; topic < topics.size(); ++topic) {
    if (!curation.is_shown(topic)) continue;
    shown.push_back(topics[topic]);
    shown_scores.push_back(result.scores[topic]);
  }
  result.mean = mean_of(shown_scores);
  result.diversity = diversity_of(shown);
  result.curation = std::move(curation);
  result.topics = std::move(topics);
  return result;
}

void warn_of_missing_words(const Evaluation& result, const Corpus& text, Messages& messages) {
  std::size_t listed = 0;
  std::size_t missing = 0;
  for (const auto& words : result.topics) {
    listed += words.size();
    missing += std::ranges::count_if(
        words, [&](const std::string& word) { return !text.lexicon.words.contains(word); });
  }
  if (3 * missing <= listed) return;
  messages.warn(fmt::format(
      "the text lacks {} of the topics' {} words, so the scores say little; give more text, read as the "
      "training text was",
      missing, listed));
}

/// Collective. Reads a topic from each line, cut to the words that are scored, and folds case if `tokenizer`
/// does.
WordLists read_topic_words(const Input& input, TokenizerKind tokenizer, Communicator& ranks) {
  const std::string path = input[opt::topic_words];
  const std::size_t num_words = input[opt::scored_words];
  Bytes message;
  run_on_root(ranks, [&] {
    LineReader lines(path, *input.guard, input[opt::encoding]);
    for (std::vector<std::string_view> words; lines.next_fields(words);) {
      if (words.size() < 2)
        lines.fail("the topic has one word, and so no pair to score",
                   "write each topic's words on one line, with spaces between them");
      const auto ends_with_comma = [](std::string_view word) {
        return word.ends_with(',') || word.ends_with(';');
      };
      if (words.size() > 2 && std::all_of(words.begin(), words.end() - 1, ends_with_comma)) {
        lines.fail("the words are separated by commas or semicolons", "separate them by spaces alone");
      }
      words.resize(std::min(words.size(), num_words));
      put_varint(message, words.size());
      for (const std::string_view word : words)
        put_string(message, tokenizer == TokenizerKind::spaces ? word : fold(word));
    }
    if (message.empty()) throw InputError(path + " holds no topics", "write each topic's words on one line");
  });
  ranks.broadcast(message);
  WordLists topics;
  for (ByteReader in(message); !in.done();) {
    for (std::string& word : topics.emplace_back(in.varint())) word = in.string();
  }
  return topics;
}

}  // namespace

Evaluation evaluate_model(const TopicModel& model, const Corpus& text, const Options& options,
                          Workers workers) {
  Evaluation result =
      evaluate_lists(spelt_out(find_top_words(model, options[opt::scored_words]), model.lexicon.words), text,
                     workers, model.curation);
  result.perplexity = perplexity(Analyzer(model, inference_settings(options)), text, workers);
  return result;
}

Evaluation run_evaluation(const TopicModel& model, const Input& input, Workers workers, Messages& messages) {
  RecordStream records = RecordStream::open(input, model.text, workers, messages);
  std::optional<TagScoring> tags;
  if (model.tagger) {
    records.on_record = [&scoring = tags.emplace(model, input)](const RecordView& record) {
      scoring.tag_and_add(record);
      return false;
    };
  }
  const Corpus text = load_held_out(std::move(records), input, workers);
  Evaluation result = evaluate_model(model, text, input, workers);
  try {
    if (tags && tags->has_cells()) result.tags = tags->finish(messages);
  } catch (const InputError& error) {
    messages.warn(fmt::format("fastText's marks are not scored, since {}", error.what()));
  }
  result.review = review_topics(model, result.scores);
  warn_of_missing_words(result, text, messages);
  return result;
}

Evaluation evaluate_word_lists(const Input& input, Workers workers, Messages& messages) {
  const Corpus text = load_held_out(read_new_text(input, {}, workers, messages), input, workers);
  WordLists topics = read_topic_words(input, text.settings.tokenizer.kind, workers.ranks);
  Evaluation result = evaluate_lists(std::move(topics), text, workers, {});
  warn_of_missing_words(result, text, messages);
  return result;
}

Json measures_json(const Coherence& scores) {
  return {{"pmi", scores.pmi},
          {"pmi_median", scores.pmi_median},
          {"npmi", scores.npmi},
          {"npmi_median", scores.npmi_median},
          {"umass", scores.umass}};
}

Json measures_json(const Evaluation& evaluation) {
  Json measures = measures_json(evaluation.mean);
  measures["diversity"] = evaluation.diversity;
  measures["perplexity"] = evaluation.perplexity ? Json(*evaluation.perplexity) : Json();
  return measures;
}

std::vector<std::size_t> weakest_first(std::span<const Coherence> scores) {
  std::vector<std::size_t> order(scores.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, {}, [&](std::size_t topic) { return scores[topic].npmi; });
  return order;
}

}  // namespace adlda
