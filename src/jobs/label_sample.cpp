#include "jobs/label_sample.h"

#include <set>

#include "base/hash.h"
#include "base/strings.h"
#include "base/white_space.h"

namespace adlda {
namespace {

constexpr std::size_t max_searched_for_seeds = 120'000;

/// Numbers come first, by their values.
std::vector<std::string> sorted_categories(std::span<const Labels> meanings) {
  std::set<std::pair<double, std::string>> sorted;
  for (const Labels& labels : meanings) {
    for (const std::string& name : labels.categories) {
      const double number = parse_number<double>(name).value_or(HUGE_VAL);
      sorted.emplace(std::isnan(number) ? HUGE_VAL : number, name);
    }
  }
  std::vector<std::string> names;
  names.reserve(sorted.size());
  for (const auto& [number, name] : sorted) names.push_back(name);
  return names;
}

/// Returns `texts` without the categories that later rows have taken every post from. `sizes` has each one's
/// number of posts.
TrainingTexts checked(TrainingTexts texts, std::span<const std::size_t> sizes,
                      const std::vector<std::string>& known, Messages& messages) {
  const std::vector<std::string> names = std::exchange(texts.categories, {});
  std::vector<std::uint32_t> numbers;
  std::set<std::string_view> all(known.begin(), known.end());
  for (std::size_t at = 0; at < names.size(); ++at) {
    numbers.push_back(static_cast<std::uint32_t>(texts.categories.size()));
    if (sizes[at] == 0) continue;
    texts.categories.push_back(names[at]);
    all.insert(names[at]);
  }
  if (all.size() > max_categories)
    throw InputError(fmt::format("there are more than {} categories", max_categories),
                     fmt::format("check {}", opt::label_column));
  for (std::size_t at = 0; at < names.size(); ++at) {
    if (sizes[at] == 0 || sizes[at] >= few_labels || std::ranges::count(known, names[at]) > 0) continue;
    const std::string few =
        fmt::format("the category {} has only {}", excerpt(names[at]), counted(sizes[at], "sample"));
    if (sizes[at] == 1) throw InputError(few, "label five or more different documents of each category");
    messages.warn(few + "; label five or more");
  }
  for (LabelledText& labelled : texts.labelled) {
    for (std::uint32_t& category : labelled.categories) category = numbers[category];
  }
  return texts;
}

}  // namespace

LabelSample::LabelSample(std::vector<std::string> known, std::string_view none_label, bool has_seeds)
    : known_(known),
      column_(std::move(known), none_label),
      max_unlabelled_(has_seeds ? max_searched_for_seeds : max_unlabelled) {}

void LabelSample::offer(const RecordView& record, std::string_view cell) {
  ++num_rows_;
  if (cell.empty()) cell = "\n";
  const std::optional<std::size_t> number = column_.add(cell);
  if (!number) return;
  const bool may_be_missing = LabelColumn::may_be_missing(cell);
  if (*number == samples_.size())
    samples_.emplace_back(may_be_missing ? max_unlabelled_ : max_labels_of_category);
  const std::uint64_t hash = hash_bytes(trim(record.text), hash_bytes(record.counted));
  const bool is_wanted = samples_[*number].wants(hash);
  if (is_wanted) samples_[*number].add(hash, SampledText(record.text, record.counted_words()));
  if (may_be_missing || !(is_wanted || newest_cells_.contains(hash))) return;
  const auto [newest, is_first] = newest_cells_.emplace(hash, *number);
  if (std::exchange(newest->second, *number) != *number) ++num_relabelled_;
}

TrainingTexts LabelSample::resolve(Messages& messages) && {
  const std::vector<Labels> meanings = column_.resolve(messages);
  TrainingTexts texts{
      .categories = sorted_categories(meanings), .labelled = {}, .unlabelled = {}, .num_rows = num_rows_};
  std::map<std::string_view, std::uint32_t> numbers;
  for (const std::string& name : texts.categories) numbers.emplace(name, numbers.size());
  if (num_relabelled_ > 0)
    messages.note(fmt::format("the label of an earlier row with the same text is replaced by {}",
                              counted(num_relabelled_, "row")));

  // Each text once, in the order of the hashes, with the cell that counts for it.
  std::map<std::uint64_t, std::pair<SampledText, std::size_t>> merged;
  for (std::size_t cell = 0; cell < samples_.size(); ++cell) {
    for (auto& [hash, entry] : std::move(samples_[cell]).take_entries()) {
      const auto newest = newest_cells_.find(hash);
      const std::size_t counting =
          newest != newest_cells_.end() && !meanings[newest->second].is_missing() ? newest->second : cell;
      std::size_t& kept = merged.try_emplace(hash, std::move(entry.value), counting).first->second.second;
      if (!meanings[counting].is_missing()) kept = counting;
    }
  }
  std::vector<std::size_t> sizes(texts.categories.size() + 1);  // The last is that of none.
  for (auto& [hash, entry] : merged) {
    auto& [text, cell] = entry;
    if (meanings[cell].is_missing()) {
      if (texts.unlabelled.size() < max_unlabelled_) texts.unlabelled.push_back(std::move(text));
      continue;
    }
    LabelledText labelled{std::move(text), {}};
    bool is_wanted = meanings[cell].is_none && ++sizes.back() <= max_labels_of_category;
    for (const std::string& name : meanings[cell].categories)
      is_wanted |= ++sizes[labelled.categories.emplace_back(numbers.at(name))] <= max_labels_of_category;
    if (is_wanted) texts.labelled.push_back(std::move(labelled));
  }
  return checked(std::move(texts), sizes, known_, messages);
}

}  // namespace adlda
