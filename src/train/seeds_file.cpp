#include <absl/strings/str_split.h>
#include <fmt/format.h>
#include <yaml-cpp/yaml.h>

#include <boost/algorithm/string.hpp>
#include <set>

#include "base/json.h"
#include "base/strings.h"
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

[[noreturn]] void refuse_size(const std::string& file) {
  throw InputError(fmt::format("{} is past the limit of {} MiB", file, max_list_bytes >> 20),
                   "list fewer seeds");
}

/// JSON is YAML too, but yaml-cpp does not read its escapes of emoji.
void read_json(const std::string& text, const FileLine& at, Categories& categories) {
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

void read_yaml(const std::string& text, const std::string& file, Categories& categories) {
  std::uint64_t lines_before = 0;
  const auto place = [&](const YAML::Mark& mark) {
    return FileLine{file, lines_before + static_cast<std::uint64_t>(std::max(0, mark.line)) + 1};
  };
  std::size_t bytes = 0;  // An alias repeats a list, so the seeds can be far larger than the file.
  const auto text_of = [&](const YAML::Node& node) -> const std::string& {
    if (!node.IsScalar() || !is_utf8(node.Scalar()))
      throw InputError(place(node.Mark()), "a name or a word is expected here", seeds_remedy);
    if ((bytes += sizeof(std::string) + node.Scalar().size()) > max_list_bytes) refuse_size(file);
    return node.Scalar();
  };
  const auto add_categories = [&](const YAML::Node& document) {
    if (!document.IsMap() && !document.IsNull())
      throw InputError(place(document.Mark()), "the YAML does not map names to words", seeds_remedy);
    for (const auto& entry : document) {
      std::vector<std::string>& seeds =
          categories.open(trim(text_of(entry.first)), place(entry.first.Mark()));
      if (entry.second.IsSequence()) {
        for (const auto& word : entry.second) add_phrase(text_of(word), seeds);
      } else if (!entry.second.IsNull()) {
        add_list(text_of(entry.second), seeds);
      }
    }
  };
  try {
    // One document at a time, since yaml-cpp's LoadAll never ends on a stray comma.
    for (const auto document : absl::StrSplit(text, "\n---")) {
      add_categories(YAML::Load(std::string(document)));
      lines_before += static_cast<std::uint64_t>(std::ranges::count(document, '\n')) + 1;
    }
  } catch (const YAML::Exception& error) {
    throw InputError(place(error.mark), fmt::format("this is not valid YAML ({})", excerpt(error.msg)),
                     seeds_remedy);
  }
}

std::size_t colon_in(std::string_view text) { return std::min(text.find(':'), text.find("：")); }

void read_plain_line(std::string_view line, const FileLine& at, Categories& categories) {
  line = trim(line.substr(0, line.find(" # ")));
  if (line.empty() || line == "#" || line.starts_with("# ")) return;
  const std::size_t colon = colon_in(line);
  if (colon == std::string_view::npos) throw InputError(at, "the line has no colon", seeds_remedy);
  const std::string_view list = trim(line.substr(colon + first_character(line.substr(colon)).size));
  if (colon_in(list) != std::string_view::npos)
    throw InputError(at, "the line has a second colon", seeds_remedy);
  add_list(list, categories.open(unquoted(line.substr(0, colon)), at));
}

/// Whether a line has a mark of YAML that no plain `name: word word` has.
bool shows_yaml(std::string_view line) {
  line = trim(line);
  return line.starts_with("---") || line.starts_with("- ") || line.starts_with('{') ||
         line.ends_with(": >") || line.ends_with(": |") ||
         (line.find(": [") != std::string_view::npos && line.find(']') == std::string_view::npos);
}

Curation read_categories(const std::string& path, const std::string& encoding, FileGuard& guard) {
  LineReader reader(path, guard, encoding, opt::list_encoding);
  const std::string file = reader.place().file;
  std::string text;
  const std::string lower = ascii_lower(path);
  bool is_yaml = lower.ends_with(".yaml") || lower.ends_with(".yml");
  while (const auto line = reader.next()) {
    is_yaml = is_yaml || shows_yaml(*line);
    if (((text += *line) += '\n').size() > max_list_bytes) refuse_size(file);
  }
  Categories categories;
  if (trim(text).starts_with('{') && Json::accept(text)) {
    read_json(text, {file, 1}, categories);
  } else if (is_yaml) {
    read_yaml(text, file, categories);
  } else {
    FileLine at{file, 0};
    for (const auto line : absl::StrSplit(text, '\n')) {
      ++at.line;
      read_plain_line({line.data(), line.size()}, at, categories);
    }
  }
  if (categories.last() == nullptr) throw InputError(path + " holds no category", seeds_remedy);
  return categories.close();
}

}  // namespace

Curation read_seeds(const std::string& path, const std::string& encoding, FileGuard& guard,
                    Communicator& ranks) {
  Bytes message;
  run_on_root(ranks, [&] { read_categories(path, encoding, guard).write(message); });
  ranks.broadcast(message);
  return Curation::read(message, max_topics);
}

}  // namespace adlda
