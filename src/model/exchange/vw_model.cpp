#include <fmt/ranges.h>

#include "base/strings.h"
#include "base/white_space.h"
#include "model/exchange/exchange.h"

namespace adlda {
namespace {

constexpr double vw_default_prior = 0.1;

VwRows rows_from(std::string_view options, std::size_t bits) {
  return {bits, foreign_option(options, "hash") == "all",
          parse_number<std::uint32_t>(foreign_option(options, "hash_seed").value_or("0")).value_or(0)};
}

/// VW prints its float options widened: 0.2 as 0.200000002980232.
double stored_prior(std::string_view options, std::string_view id) {
  const auto value = parse_number<float>(foreign_option(options, id).value_or(""));
  return value > 0 && value <= max_prior ? *parse_number<double>(fmt::to_string(*value)) : vw_default_prior;
}

/// Each word gets the row that it hashes to; words that collide share it equally.
TopicModel with_words(const TopicModel& hashed, const Options& options, FileGuard& guard) {
  const VwRows rows = rows_from(hashed.foreign_options, std::countr_zero(hashed.lexicon.size()));
  TopicModel model{hashed.algorithm,      {}, {}, hashed.priors, ModelCounts(hashed.num_topics()),
                   hashed.foreign_options};
  std::vector<int> sharers(rows.size());
  LineReader lines(options[opt::import_vocabulary], guard, options[opt::import_encoding]);
  for (std::vector<std::string_view> fields; lines.next_fields(fields);) {
    if (fields.size() > 1) lines.fail("the line has more than one word", "write one word a line");
    if (!model.lexicon.words.contains(fields[0])) ++sharers[rows.row_of(fields[0])];
    model.lexicon.add(fields[0], 0);
  }
  if (model.lexicon.size() == 0)
    throw InputError(options[opt::import_vocabulary] + " holds no words", "write one word a line");
  for (std::size_t word = 0; word < model.lexicon.size(); ++word) {
    const std::size_t row = rows.row_of(model.lexicon.words[word_at(word)]);
    const auto whole = hashed.counts.of_word(word_at(row));
    std::vector<TopicCount> part(whole.begin(), whole.end());
    for (TopicCount& cell : part) cell.count /= sharers[row];
    model.counts.add_word(part);
  }
  return model;
}

}  // namespace

std::optional<std::string> foreign_option(std::string_view options, std::string_view id) {
  std::vector<std::string_view> fields;
  split_fields(options, fields);
  const auto found = std::ranges::find(fields, as_flag(id));
  if (fields.end() - found < 2) return std::nullopt;
  return std::string(found[1]);
}

bool has_vw_rows(const TopicModel& model) {
  for (std::size_t row = 0; row < model.lexicon.size(); ++row) {
    if (model.lexicon.words[word_at(row)] != std::to_string(row)) return false;
  }
  return std::has_single_bit(model.lexicon.size());
}

TopicModel import_vw(const std::string& path, const Options& options, FileGuard& guard) {
  LineReader lines(path, guard, options[opt::import_encoding]);
  TopicModel model;
  model.algorithm = Algorithm::online_vb;
  Options resolved = options;
  std::optional<std::size_t> bits;
  std::vector<TopicCount> row;
  for (std::vector<std::string_view> fields; lines.next_fields(fields);) {
    // Headers vary by version, so the rows are found by their shape.
    if (model.lexicon.size() == 0) {
      if (fields[0] == "options:")
        model.foreign_options = fmt::to_string(fmt::join(std::span(fields).subspan(1), " "));
      if (fields[0].starts_with("bits:")) bits = parse_number<std::size_t>(fields[0].substr(5));
      if (fields[0] != "0" || fields.size() < 2 || !parse_number<double>(fields[1])) continue;
      model.counts = ModelCounts(fields.size() - 1);
      resolved.set(opt::import_alpha,
                   options[opt::import_alpha].value_or(stored_prior(model.foreign_options, "lda_alpha")));
      resolved.set(opt::import_beta,
                   options[opt::import_beta].value_or(stored_prior(model.foreign_options, "lda_rho")));
    }
    if (fields[0] != std::to_string(model.lexicon.size()) || fields.size() != model.counts.num_topics() + 1 ||
        fields.size() > max_topics + 1) {
      lines.fail(fmt::format("the line is not row {} with {} values", model.lexicon.size(),
                             std::min(max_topics, model.counts.num_topics())),
                 "give the whole readable model of an LDA");
    }
    const double rho = *resolved[opt::import_beta];
    row.clear();
    for (std::size_t topic = 0; topic + 1 < fields.size(); ++topic) {
      const double count = model_count_from(fields[topic + 1], lines) - rho;
      if (count < -1e-4 * rho)
        lines.fail(fmt::format("a value is below rho, taken to be {}", rho),
                   fmt::format("give the rho that it was trained with as {}", opt::import_beta));
      if (count > 0) row.push_back({topic_at(topic), count});
    }
    model.lexicon.add(fields[0], 0);
    model.counts.add_word(row);
  }
  finish_import(model, resolved, lines);
  if (!std::has_single_bit(model.lexicon.size()) ||
      (bits && *bits != std::size_t(std::countr_zero(model.lexicon.size())))) {
    lines.fail(fmt::format("the model ends after {} rows, which is not 2 to the power of its bits",
                           model.lexicon.size()),
               "check that the file is whole");
  }
  return options[opt::import_vocabulary].empty() ? model : with_words(model, options, guard);
}

void export_vw(const TopicModel& model, std::optional<std::size_t> bits, AtomicFile& file,
               Messages& messages) {
  const bool is_hashed = has_vw_rows(model) && !bits;
  const VwRows rows = rows_from(model.foreign_options, is_hashed ? std::countr_zero(model.lexicon.size())
                                                                 : bits.value_or(VwRows().bits));
  std::vector<std::pair<std::size_t, WordId>> placed;
  for (std::size_t word = 0; word < model.lexicon.size(); ++word) {
    placed.emplace_back(is_hashed ? word : rows.row_of(model.lexicon.words[word_at(word)]), word_at(word));
  }
  std::ranges::sort(placed);

  const std::string options =
      !model.foreign_options.empty()
          ? model.foreign_options
          : fmt::format("{} {} {} {} {} {}", as_flag("lda"), model.num_topics(), as_flag("lda_alpha"),
                        model.priors.alpha_sum() / static_cast<double>(model.num_topics()),
                        as_flag("lda_rho"), model.priors.beta);
  file.write(
      fmt::format("Version 9.10.0\nId \nMin label:0\nMax label:0\nbits:{}\nlda:{}\n0 ngram:\n0 "
                  "skip:\noptions: {}\nChecksum: 0\n",
                  rows.bits, model.num_topics(), options));
  std::vector<double> values(model.num_topics(), model.priors.beta);
  const std::string unused = fmt::format(" {:g} \n", fmt::join(values, " "));
  std::size_t num_sharing = 0;
  auto next = placed.begin();
  for (std::size_t row = 0; row < rows.size(); ++row) {
    std::ranges::fill(values, model.priors.beta);
    const auto first = next;
    for (; next != placed.end() && next->first == row; ++next) {
      for (const TopicCount& cell : model.counts.of_word(next->second))
        values[to_index(cell.topic)] += cell.count;
    }
    if (next - first > 1) num_sharing += static_cast<std::size_t>(next - first);
    file.write(next == first ? std::to_string(row) + unused
                             : fmt::format("{} {:g} \n", row, fmt::join(values, " ")));
  }
  if (num_sharing > 0)
    messages.warn(fmt::format("{} words share their row with another; a larger {} keeps more apart",
                              num_sharing, opt::bits));
}

}  // namespace adlda
