#include "logs/pairs.h"

#include <cmath>
#include <set>

#include "base/strings.h"
#include "base/unicode.h"
#include "base/white_space.h"
#include "records/column_names.h"

namespace adlda {
namespace {

/// A column of numbers no larger than this is taken for ratings, even if some items have such ids.
constexpr double largest_rating = 10;

/// The ids in a cell such as `n1 n2`, `n1,n2` or `['n1', 'n2']`.
std::vector<std::string> listed_ids(std::string_view cell) {
  std::string spaced(cell);
  std::ranges::replace_if(
      spaced, [](char byte) { return std::string_view(",;|[]'\"").find(byte) != std::string_view::npos; },
      ' ');
  std::vector<std::string_view> fields;
  split_fields(spaced, fields);
  std::vector<std::string> ids(fields.size());
  std::ranges::transform(fields, ids.begin(), plain_id);
  return ids;
}

struct ColumnTally {
  std::size_t filled = 0;
  std::size_t known = 0;  // Candidates' ids.
  bool has_only_numbers = true;
  bool has_only_marks = true;
  bool has_digits = false;
  double largest = 0;
  Cells first_values;  // Distinct ones.

  void add(std::string_view cell, bool is_known) {
    constexpr std::size_t most_values = 10;
    const auto number = parse_number<double>(cell);
    ++filled;
    known += is_known ? 1 : 0;
    has_only_numbers &= number.has_value();
    has_only_marks =
        has_only_marks && (number ? *number == 0 || std::abs(*number) == 1 : mark_in(cell).has_value());
    has_digits = has_digits || std::ranges::any_of(cell, is_digit);
    largest = std::max(largest, number.value_or(0));
    if (first_values.size() < most_values && std::ranges::count(first_values, cell) == 0)
      first_values.emplace_back(cell);
  }
};

std::string described(const LogColumns& columns, bool lists_items) {
  const auto place = [](const std::string& name) {
    return parse_number<std::size_t>(name) ? "column " + name : excerpt(name);
  };
  return fmt::format("users in {}, items in {}{}, {}", place(columns.user), place(columns.item),
                     lists_items ? " and later ones" : "",
                     columns.time.empty() ? "no times" : "times in " + place(columns.time));
}

}  // namespace

/// A later column holds items if it has candidates' ids. Numbers may match ids by chance, so a numeric column
/// counts only if the rows differ in length, or if it is no rating and matches at least half as often as the
/// second column.
PairLog::FurtherColumns PairLog::further_columns(const Part& part,
                                                 const std::function<bool(WordId)>& is_known,
                                                 Messages& messages) const {
  const bool has_only_pairs = part.cells.size() == 2 * part.size();
  if (has_only_pairs) return {{false, true}};
  std::vector<ColumnTally> tallies(2);
  std::map<std::size_t, std::size_t> rows_by_length;
  for (std::size_t index = 0; index < part.size(); ++index) {
    const std::span<const WordId> cells = part.row(index);
    tallies.resize(std::max(tallies.size(), cells.size()));
    ++rows_by_length[cells.size()];
    for (std::size_t at = 1; at < cells.size(); ++at) {
      if (const std::string_view cell = values_[cells[at]]; !cell.empty())
        tallies[at].add(cell, is_known(cells[at]));
    }
  }
  // A few rows that were cut short do not make a table of ratings into lists.
  const bool is_ragged = std::ranges::all_of(
      rows_by_length, [&](const auto& rows) { return 10 * rows.second < 9 * part.size(); });
  FurtherColumns further{std::vector<bool>(tallies.size())};
  further.has_items[1] = true;
  further.has_marks = !is_ragged && tallies.size() > 2 && tallies[2].filled > 0 && tallies[2].has_only_marks;
  bool is_guess = false;
  for (std::size_t at = further.has_marks ? 3 : 2; at < tallies.size(); ++at) {
    const ColumnTally& tally = tallies[at];
    const bool has_words = tally.known == 0 && !tally.has_digits && tally.filled > 0;
    if (part.columns.event.empty() && has_words &&
        ((!is_ragged && tally.first_values.size() > 1) ||
         std::ranges::any_of(tally.first_values, is_negative_event))) {
      throw InputError(fmt::format("{} has no name for its column {}, which may hold events: {}", part.file,
                                   at + 1, listed_cells(tally.first_values)),
                       !part.is_numbered
                           ? "name it in the header"
                           : fmt::format("pass {} with the {} that count, or {} if it holds something else",
                                         opt::event_column.set_to(std::to_string(at + 1)), opt::events,
                                         opt::item_column.set_to("2")));
    }
    if (!part.columns.event.empty() || !part.columns.time.empty())
      continue;  // A row with either is one click.
    const bool looks_like_second = tally.largest > largest_rating &&
                                   2 * tally.known * tallies[1].filled >= tallies[1].known * tally.filled;
    further.has_items[at] = tally.known > 0 && (is_ragged || !tally.has_only_numbers || looks_like_second);
    is_guess |= further.has_items[at] && !is_ragged && tally.has_only_numbers;
  }
  if (is_guess) {
    messages.warn(fmt::format(
        "{} has several items on a line, it seems; if its further columns are something else, pass {}",
        part.file, opt::item_column.set_to("2")));
  }
  return further;
}

void PairLog::for_each(const std::function<bool(std::string_view)>& is_known, Messages& messages,
                       const Visit& visit) const {
  if (name_.empty()) return;
  std::vector<std::optional<bool>> answers(values_.size());  // Each may take a query of a database.
  const auto is_known_value = [&](WordId value) {
    std::optional<bool>& answer = answers[to_index(value)];
    if (!answer) answer = is_known(values_[value]);
    return *answer;
  };
  std::map<std::string, std::uint64_t> left_out = left_out_;
  std::uint64_t num_counted = 0;
  std::set<std::string> layouts;
  for (const Part& part : parts_) {
    const auto [has_items, has_marks] = further_columns(part, is_known_value, messages);
    layouts.insert(described(part.columns, std::count(has_items.begin(), has_items.end(), true) > 1));
    for (std::size_t index = 0; index < part.size(); ++index) {
      const std::span<const WordId> cells = part.row(index);
      if (has_marks && cells.size() > 2 && mark_in(values_[cells[2]]) == false) {
        ++left_out["not clicked"];
        continue;
      }
      ++num_counted;
      const std::string_view user = values_[cells[0]];
      const std::optional time = part.times.empty() ? std::nullopt : std::optional(part.times[index]);
      for (std::size_t at = 1; at < cells.size(); ++at) {
        const std::string_view cell = values_[cells[at]];
        if (!has_items[at] || cell.empty()) continue;
        const std::vector<std::string> listed =
            is_known_value(cells[at]) ? std::vector<std::string>() : listed_ids(cell);
        if (std::ranges::none_of(listed, [&](const std::string& id) { return id != cell && is_known(id); })) {
          visit(user, cell, time);
          continue;
        }
        for (const std::string& id : listed) visit(user, id, time);
      }
    }
  }
  std::string line = name_ + ": ";
  for (const std::string& layout : layouts) line += layout + "; ";
  line += counted(num_counted, "row") + " counted";
  for (const auto& [reason, count] : left_out) line += fmt::format(", {} {}", with_commas(count), reason);
  if (num_counted == 0 && !left_out.empty()) return messages.warn(line);
  messages.note(line);
}

Pairs PairLog::resolve(const ForEachId& candidates, Messages& messages) const {
  Vocabulary known;
  candidates([&](std::string_view id) { known.add(plain_id(id)); });
  Pairs pairs;
  for_each(
      [&](std::string_view id) { return known.contains(id); }, messages,
      [&](std::string_view user, std::string_view item, auto) { pairs[std::string(user)].emplace(item); });
  const auto has_known = [&](const auto& entry) {
    return std::ranges::any_of(entry.second, [&](const std::string& item) { return known.contains(item); });
  };
  if (!std::ranges::any_of(pairs, has_known))
    messages.warn(
        name_ +
        " names no candidate, so it has no effect; its lines must have a query's id, then a candidate's");
  return pairs;
}

Pairs PairLog::pairs(const ForEachId& candidates, Communicator& ranks, Messages& messages) const {
  Bytes message;
  run_on_root(ranks, [&] {
    for (const auto& [query, items] : name_.empty() ? Pairs() : resolve(candidates, messages)) {
      put_string(message, query);
      put_varint(message, items.size());
      for (const std::string& item : items) put_string(message, item);
    }
  });
  ranks.broadcast(message);
  Pairs pairs;
  for (ByteReader in(message); !in.done();) {
    auto& items = pairs[std::string(in.string())];
    for (std::size_t left = in.varint(); left > 0; --left) items.emplace(in.string());
  }
  return pairs;
}

}  // namespace adlda
