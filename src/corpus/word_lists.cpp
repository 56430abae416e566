#include "corpus/word_lists.h"

#include <fmt/format.h>

#include "base/strings.h"
#include "base/unicode.h"
#include "base/white_space.h"
#include "io/limits.h"
#include "io/line_reader.h"
#include "options/table.h"
#include "records/format_hints.h"

namespace adlda {
namespace {

using Fields = std::vector<std::string_view>;

bool is_frequency(std::string_view field) { return parse_number<double>(field).has_value(); }

bool is_short_tag(std::string_view field, std::size_t longest) {
  return field.size() <= longest &&
         field.find_first_not_of("abcdefghijklmnopqrstuvwxyz") == std::string_view::npos;
}

bool is_tag(std::string_view field) {
  return std::ranges::all_of(
      field, [](char byte) { return byte == '_' || (byte > '9' && is_ascii_alphanumeric(byte)); });
}

/// How many of the fields are the word, in jieba's `word [frequency] [tag]`.
std::size_t jieba_word_size(const Fields& fields) {
  std::size_t size = fields.size();
  if (size > 1 && is_short_tag(fields[size - 1], 4)) --size;
  if (size > 1 && is_frequency(fields[size - 1])) --size;
  return size;
}

/// The same for any form. A word may contain spaces, so an arbitrary Latin field is a tag only if it follows
/// a non-ASCII word.
std::size_t word_size(const Fields& fields, std::string_view line) {
  const char* const tab = line.data() + std::min(line.size(), line.find('\t'));
  const auto before_tab = static_cast<std::size_t>(
      std::ranges::count_if(fields, [&](std::string_view field) { return field.data() < tab; }));
  if (before_tab < fields.size()) return before_tab;
  std::size_t size = fields.size();
  while (size > 1 && (is_frequency(fields[size - 1]) || is_tag(fields[size - 1]))) --size;
  if (static_cast<std::uint8_t>(fields[size - 1].back()) >= 0x80) return size;
  size = fields.size();
  while (size > 2 && is_frequency(fields[size - 1]) && is_short_tag(fields[size - 2], 2)) size -= 2;
  return size < fields.size() ? size : jieba_word_size(fields);
}

}  // namespace

std::vector<std::string> WordListReader::entries(const std::string& path, bool& is_array) const {
  LineReader lines(path, guard_, encoding_, opt::list_encoding);
  std::string whole;
  std::vector<std::string> found;
  while (const auto line = lines.next()) {
    (whole += found.emplace_back(*line)) += '\n';
    if (whole.size() > max_list_bytes)
      lines.fail(fmt::format("the word list is past the limit of {} MiB", max_list_bytes >> 20),
                 "check that it is one");
  }
  auto array = reads_any_form_ ? quoted_words(whole) : std::nullopt;
  is_array = array.has_value();
  return is_array ? std::move(*array) : std::move(found);
}

Vocabulary WordListReader::stop_words(const std::string& path) const {
  Vocabulary words;
  Fields fields;
  bool is_array = false;
  for (const std::string& entry : entries(path, is_array)) {
    const std::string folded = tokenizer_.folded(entry);
    split_fields(folded, fields);
    for (const std::string_view word : fields) words.add(word);
  }
  return words;
}

Vocabulary WordListReader::read_dictionary(const std::string& path, Dictionary& dictionary,
                                           Vocabulary& characters) const {
  Vocabulary words;
  Fields fields;
  FileLine place{path, 0};
  bool is_array = false;
  bool has_warned = false;
  for (const std::string& entry : entries(path, is_array)) {
    ++place.line;
    split_fields(entry, fields);
    if (fields.empty()) continue;
    const std::size_t size = is_array          ? fields.size()
                             : reads_any_form_ ? word_size(fields, trim(entry))
                                               : jieba_word_size(fields);
    const std::string word =
        tokenizer_.folded({fields[0].data(), fields[size - 1].data() + fields[size - 1].size()});
    std::optional<double> frequency;
    for (const std::string_view field : std::span(fields).subspan(size)) {
      if (const auto number = parse_number<double>(field)) {
        frequency = frequency.value_or(0) + *number;
      } else if (!is_tag(field) && !std::exchange(has_warned, true)) {
        messages_.warn(
            fmt::format("{}:{}: {} is neither a frequency nor a tag, and is passed over; the word is kept",
                        path, place.line, excerpt(field)));
      }
    }
    if (word.size() > Dictionary::max_entry_bytes || word.find_first_of("\t,") != std::string::npos ||
        (frequency && !(*frequency >= 0 && *frequency < 1e12))) {
      throw InputError(place, fmt::format("{} is not a dictionary entry", excerpt(word)),
                       "write `word [frequency] [tag]` with spaces, and a frequency from 0 to 10^12");
    }
    if (tokenizer_.can_keep_whole(word))
      dictionary.add(word, frequency.value_or(Dictionary::default_frequency));
    if (!frequency && is_single_ideograph(word)) characters.add(word);
    words.add(word);
  }
  return words;
}

}  // namespace adlda
