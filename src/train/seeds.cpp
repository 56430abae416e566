#include "train/seeds.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <map>
#include <numeric>

#include "base/strings.h"
#include "base/white_space.h"
#include "counts/document_changes.h"
#include "options/table.h"

namespace adlda {
namespace {

/// A phrase is one word where the corpus has it so, with spaces or underscores. Otherwise each of its words
/// is a seed.
std::vector<std::string> spellings_of(const std::string& seed, const TokenizerSettings& tokenizer,
                                      const Vocabulary& known) {
  const std::string folded = tokenizer.folded(seed);
  std::string joined = folded;
  std::ranges::replace(joined, ' ', '_');
  for (const std::string& whole : {folded, joined}) {
    if (known.contains(whole)) return {whole};
  }
  std::vector<std::string_view> words;
  split_fields(folded, words);
  return words.empty() ? std::vector{folded} : std::vector<std::string>(words.begin(), words.end());
}

/// The topic that has most of its seeds in the document, or else the number K.
TopicId seeded_topic(std::span<const Term> terms, const ModelCounts& seeds) {
  std::vector<TopicCount> votes;
  for (const Term& term : terms) {
    for (const TopicCount& cell : seeds.of_word(term.word)) votes.push_back({cell.topic, 1});
  }
  collect_row(votes);
  std::ranges::sort(votes, std::greater{}, [](TopicCount vote) { return double{vote.count}; });
  const bool is_clear = votes.size() == 1 || (votes.size() > 1 && votes[0].count > votes[1].count);
  return is_clear ? votes[0].topic : topic_at(seeds.num_topics());
}

ModelCounts seed_counts(const SeedWords& seeds, const Lexicon& lexicon, std::size_t num_topics) {
  std::map<WordId, std::vector<TopicCount>> rows;
  for (const auto& [topic, words] : seeds) {
    for (const std::string& seed : words) {
      if (const auto word = lexicon.words.find(seed)) rows[*word].push_back({topic_at(topic), 1});
    }
  }
  ModelCounts counts(num_topics);
  for (auto& [word, row] : rows) {
    while (counts.num_words() < to_index(word)) counts.add_word({});
    collect_row(row);
    counts.add_word(row);
  }
  return counts;
}

}  // namespace

TopicConstraints TopicConstraints::of(const Curation& curation) {
  TopicConstraints constraints;
  for (const auto& [topic, curated] : curation.topics) {
    if (!curated.seeds.empty()) constraints.seeds.emplace(topic, curated.seeds);
    if (curated.merged_into) constraints.closed_topics.push_back(topic_at(topic));
  }
  return constraints;
}

Curation seeds_of(std::span<const SeededCategory> categories) {
  if (categories.empty() || categories.size() > max_topics)
    throw InputError(fmt::format("seeds must have 1 to {} categories", max_topics));
  Curation seeds;
  for (const auto& [name, words] : categories) {
    if (name.empty() || words.empty()) throw InputError("each category of seeds must have a name and a word");
    CuratedTopic& category = seeds.topics[seeds.topics.size()];
    category.name = name;
    category.seeds = words;
  }
  return seeds;
}

std::vector<std::string> seed_words(const Curation& seeds) {
  std::vector<std::string> words;
  for (const auto& [topic, category] : seeds.topics)
    words.insert(words.end(), category.seeds.begin(), category.seeds.end());
  return words;
}

void adopt_seeds(const Curation& seeds, const TokenizerSettings& tokenizer, const Vocabulary& words,
                 Curation& curation, Messages& messages) {
  for (const auto& [topic, category] : seeds.topics) {
    CuratedTopic& curated = curation.topics[topic];
    if (curated.merged_into) {
      throw InputError(fmt::format("the category {} would steer topic {}, which is merged into {}",
                                   excerpt(category.name), topic, to_index(*curated.merged_into)),
                       fmt::format("leave {} out: the model has its own", opt::seeds));
    }
    curated.name = category.name;
    curated.seeds.clear();
    std::vector<std::string> lacking;
    for (const std::string& seed : category.seeds) {
      for (std::string& word : spellings_of(seed, tokenizer, words)) {
        if (!words.contains(word))
          lacking.push_back(excerpt(seed.find(' ') == std::string::npos ? seed : word));
        curated.seeds.push_back(std::move(word));
      }
    }
    const std::string lack =
        fmt::format("the corpus lacks {} of the category {}: {}",
                    lacking.size() == curated.seeds.size() ? "every seed" : counted(lacking.size(), "seed"),
                    excerpt(category.name), fmt::join(lacking, ", "));
    if (lacking.size() == curated.seeds.size())
      throw InputError(lack, fmt::format("choose words that the tokenizer gives, and that {} and {} leave",
                                         opt::min_docs, opt::max_share));
    if (!lacking.empty()) messages.warn(lack);
  }
}

ModelCounts seeded_prior(const SeedWords& words, const Corpus& corpus, const TrainerSetup& setup,
                         MergeMethod method, Workers workers) {
  const Tiling tiling{corpus.lexicon.size(), setup.priors.num_topics()};
  const ModelCounts seeds = seed_counts(words, corpus.lexicon, tiling.num_topics);
  const std::vector<CountChanges> changes =
      make_each(workers.threads, corpus.shards.size(), [&](std::size_t local) {
        std::vector<TopicId> topics;
        corpus.shards[local].for_each([&](std::size_t, const std::vector<Term>& terms) {
          topics.push_back(seeded_topic(terms, seeds));
        });
        return document_changes(corpus.shards[local], std::vector(topics.size(), topic_at(tiling.num_topics)),
                                topics, tiling);
      });
  TopicWordCounts company(tiling);
  Merger(method, workers).merge(changes, company);

  // What any documents would have says nothing of the category, and would draw other themes to it.
  const std::vector<std::uint64_t>& frequencies = corpus.lexicon.document_frequencies;
  const double all_words = std::accumulate(frequencies.begin(), frequencies.end(), 0.0);
  const Rows beyond_chance = [&](const RowVisitor& visit) {
    std::vector<TopicCount> excess;
    company.for_each_row([&](WordId word, std::span<const TopicCount> row) {
      excess.clear();
      const double share = static_cast<double>(frequencies[to_index(word)]) / all_words;
      for (const TopicCount& cell : row) {
        const double expected = share * static_cast<double>(company.topic_totals[to_index(cell.topic)]);
        if (cell.count > expected) excess.push_back({cell.topic, cell.count - expected});
      }
      visit(word, excess);
    });
  };
  ModelCounts prior(tiling.num_topics);
  sum_of_rows(beyond_chance,
              setup.word_prior)([&](WordId, std::span<const TopicCount> row) { prior.add_word(row); });
  return prior;
}

}  // namespace adlda
