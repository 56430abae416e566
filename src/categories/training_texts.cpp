#include "categories/training_texts.h"

#include <fmt/format.h>

#include <algorithm>

#include "base/limits.h"
#include "base/strings.h"
#include "base/unicode.h"

namespace adlda {
namespace {

constexpr std::size_t max_labels_of_category = 5000;
constexpr std::size_t max_searched_for_seeds = 120'000;
constexpr std::size_t max_sampled_bytes = 6000;

}  // namespace

std::string plain_label(std::string_view name) {
  std::string plain = fold(name);
  std::erase(plain, ' ');
  return plain;
}

SampledText::SampledText(std::string_view text, std::span<const Token> words)
    : text_(shortened(text, max_sampled_bytes)) {
  words_.reserve(words.size());
  for (const auto& [word, count] : words) {
    letters_ += word;
    words_.push_back({static_cast<std::uint32_t>(word.size()), static_cast<float>(count)});
  }
}

std::vector<Token> SampledText::words() const {
  std::vector<Token> tokens;
  for (std::size_t start = 0; const auto [size, count] : words_) {
    tokens.push_back({std::string_view(letters_).substr(start, size), count});
    start += size;
  }
  return tokens;
}

TrainingTexts::TrainingTexts(bool has_seeds)
    : unlabelled_(has_seeds ? max_searched_for_seeds : max_unlabelled) {}

void TrainingTexts::offer(std::span<const std::string> labels, std::uint64_t hash,
                          const std::function<SampledText()>& copy) {
  if (labels.empty() && unlabelled_.wants(hash)) unlabelled_.add(hash, copy());
  for (const std::string& name : labels) {
    if (labelled_.size() > max_categories) return;  // `check_labels` will refuse them.
    Sample& sample = labelled_.try_emplace(name, max_labels_of_category).first->second;
    if (sample.wants(hash)) sample.add(hash, copy());
  }
}

void TrainingTexts::check_labels(const std::vector<std::string>& known, Messages& messages) const {
  if (labelled_.size() > max_categories)
    throw InputError(fmt::format("there are more than {} categories", max_categories),
                     fmt::format("check {}", option_named("label-column")));
  std::map<std::string, std::string> spellings;
  for (const std::string& name : known) spellings.emplace(plain_label(name), name);
  for (const auto& [name, sample] : labelled_) {
    const auto [first, is_new] = spellings.emplace(plain_label(name), name);
    if (first->second != name)
      throw InputError(fmt::format("the categories {} and {} differ only in case or spaces",
                                   excerpt(first->second), excerpt(name)),
                       "write them alike");
  }
  for (const auto& [name, sample] : labelled_) {
    if (sample.size() >= few_labels || std::ranges::count(known, name) > 0) continue;
    const std::string few =
        fmt::format("the category {} has only {}", excerpt(name), counted(sample.size(), "sample"));
    if (sample.size() == 1) throw InputError(few, "label five or more different documents of each category");
    messages.warn(few + "; label five or more");
  }
}

}  // namespace adlda
