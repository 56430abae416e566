#include <fmt/format.h>

#include <boost/algorithm/string.hpp>
#include <set>

#include "base/json.h"
#include "base/unicode.h"
#include "base/white_space.h"
#include "io/limits.h"
#include "io/line_reader.h"
#include "options/table.h"
#include "train/seeds.h"

namespace adlda {
namespace {

constexpr std::string_view seeds_remedy =
    "write a category on each line as `name: word word`, or names with lists of words in JSON or YAML";

std::string_view unquoted(std::string_view text) {
  text = trim(text);
  const bool is_quoted = text.size() > 1 && (text[0] == '"' || text[0] == '\'') && text.back() == text[0];
  return is_quoted ? text.substr(1, text.size() - 2) : text;
}

/// A space between two Latin words stays inside the phrase. Chinese has no spaces, so there it parts two
/// seeds.
void add_phrase(std::string_view phrase, std::vector<std::string>& seeds) {
  std::vector<std::string_view> words;
  split_fields(phrase, words);
  for (std::size_t i = 0; i < words.size(); ++i) {
    if (i > 0 && !is_ideograph(first_character(words[i]).code) &&
        !is_ideograph(first_character(words[i - 1]).code)) {
      (seeds.back() += ' ') += words[i];
    } else {
      seeds.emplace_back(words[i]);
    }
  }
}

/// Spaces part the seeds only in a list that has no commas, brackets or quotes.
void add_list(std::string_view written, std::vector<std::string>& seeds) {
  written = trim(written);
  const bool has_brackets = written.starts_with('[') && written.ends_with(']');
  std::string list(has_brackets ? written.substr(1, written.size() - 2) : written);
  for (const char* const mark : {"，", "、", ";", "；", "|"}) boost::replace_all(list, mark, ",");
  std::vector<std::string> parts;
  boost::split(parts, list, [](char byte) { return byte == ','; });
  const bool has_phrases = has_brackets || std::ranges::count_if(parts, [](const std::string& part) {
                                             return !trim(part).empty();
                                           }) > 1;
  std::vector<std::string> runs;
  std::vector<std::string_view> words;
  for (const std::string& part : parts) {
    boost::split(runs, trim(part).starts_with('\'') ? unquoted(part) : std::string_view(part),
                 [](char byte) { return byte == '"'; });
    for (std::size_t i = 0; i < runs.size(); ++i) {
      const bool is_quoted = i % 2 == 1 && i + 1 < runs.size();
      split_fields(runs[i], words);
      has_phrases || is_quoted ? add_phrase(runs[i], seeds)
                               : void(seeds.insert(seeds.end(), words.begin(), words.end()));
    }
  }
}

class Categories {
 public:
  std::vector<std::string>& open(std::string_view name, const FileLine& at) {
    close();
    if (name.empty()) throw InputError(at, "the category has no name", seeds_remedy);
    if (names_.size() == max_topics)
      throw InputError(at, fmt::format("there are more categories than the limit of {}", max_topics),
                       "list fewer");
    if (!names_.emplace(name).second)
      throw InputError(at, fmt::format("the category {} is listed twice", excerpt(name)),
                       "put its words on one line");
    opened_at_ = at;
    seeds_.topics[names_.size() - 1].name = name;
    return *last();
  }
  /// The seeds of the category that was opened last, if any.
  std::vector<std::string>* last() {
    return names_.empty() ? nullptr : &seeds_.topics.rbegin()->second.seeds;
  }
  const Curation& close() {
    if (last() != nullptr && last()->empty())
      throw InputError(opened_at_, "the category has no seed word", seeds_remedy);
    return seeds_;
  }

 private:
  Curation seeds_;
  std::set<std::string, std::less<>> names_;
  FileLine opened_at_;
};

void read_json(std::string text, LineReader& lines, Categories& categories) {
  const FileLine at = lines.place();
  for (std::optional<std::string_view> line; text.size() <= max_list_bytes && (line = lines.next());)
    text += *line;
  try {
    const auto refuse_depth = [&](int depth, Json::parse_event_t, const Json&) {
      if (depth > 2) throw InputError(at, "the JSON is nested deeper than lists of words", seeds_remedy);
      return true;
    };
    const Json object = Json::parse(text, refuse_depth);
    for (const auto& [name, words] : object.items()) {
      std::vector<std::string>& seeds = categories.open(trim(name), at);
      if (words.is_string()) add_list(words.get<std::string>(), seeds);
      for (const Json& word : words.is_array() ? words : Json::array())
        add_phrase(word.is_number() ? word.dump() : word.get<std::string>(), seeds);
    }
  } catch (const Json::exception& error) {
    throw InputError(at, fmt::format("this is no JSON object of lists of words ({})", excerpt(error.what())),
                     seeds_remedy);
  }
}

void read_line(std::string_view line, const LineReader& lines, Categories& categories) {
  const auto colon_in = [](std::string_view text) { return std::min(text.find(':'), text.find("：")); };
  line = trim(line.substr(0, line.find(" # ")));
  const std::size_t colon = colon_in(line);
  if (colon == std::string_view::npos) {
    if (!line.starts_with("- ") || categories.last() == nullptr)
      lines.fail("the line has no colon", seeds_remedy);
    return add_phrase(unquoted(line.substr(2)), *categories.last());
  }
  const std::string_view list = trim(line.substr(colon + first_character(line.substr(colon)).size));
  if (colon_in(list) != std::string_view::npos) lines.fail("the line has a second colon", seeds_remedy);
  if (line.starts_with("- ") || line.starts_with('[') ||
      (list.starts_with('[') && list.find(']') == std::string_view::npos))
    lines.fail("the line is YAML or JSON of a form that is not read", seeds_remedy);
  add_list(list, categories.open(unquoted(line.substr(0, colon)), lines.place()));
}

}  // namespace

Curation read_seeds(const std::string& path, const std::string& encoding, Communicator& ranks) {
  Bytes message;
  run_on_root(ranks, [&] {
    Categories categories;
    LineReader lines(path, encoding, opt::list_encoding);
    while (const auto whole = lines.next()) {
      const std::string_view line = trim(*whole);
      if (line.empty() || line == "---" || line == "#" || line.starts_with("# ")) continue;
      line.starts_with('{') && categories.last() == nullptr ? read_json(std::string(line), lines, categories)
                                                            : read_line(line, lines, categories);
    }
    if (categories.last() == nullptr) throw InputError(path + " holds no category", seeds_remedy);
    categories.close().write(message);
  });
  ranks.broadcast(message);
  return Curation::read(message, max_topics);
}

}  // namespace adlda
