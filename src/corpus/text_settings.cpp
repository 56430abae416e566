#include "corpus/text_settings.h"

#include <fmt/format.h>

#include "base/strings.h"
#include "corpus/line_reader.h"
#include "text/stop_words.h"
#include "text/unicode.h"
#include "text/white_space.h"

namespace adlda {
namespace {

/// jieba's form, `word [frequency] [tag]`, in which the word may hold spaces.
void read_dictionary(LineReader lines, Dictionary& dictionary) {
  std::vector<std::string_view> fields;
  while (lines.next_fields(fields)) {
    const auto is_tag = [](std::string_view field) {
      return field.size() <= 4 &&
             field.find_first_not_of("abcdefghijklmnopqrstuvwxyz") == std::string_view::npos;
    };
    if (fields.size() > 1 && is_tag(fields.back())) fields.pop_back();
    const auto frequency = fields.size() > 1 ? parse_number<double>(fields.back()) : std::nullopt;
    if (frequency) fields.pop_back();
    const std::string word = fold({fields[0].data(), fields.back().data() + fields.back().size()});
    const bool is_table = word.find_first_of("\t,") != std::string::npos;
    if (word.size() > Dictionary::max_entry_bytes || is_table ||
        (frequency && !(*frequency >= 0 && *frequency < 1e12))) {
      lines.fail(fmt::format("{} is not a dictionary entry", excerpt(word)),
                 "write `word [frequency] [tag]` with spaces, and a frequency from 0 to 10^12");
    }
    dictionary.add(word, frequency.value_or(Dictionary::default_frequency));
  }
}

TokenizerSettings new_tokenizer(const TextOptions& options) {
  TokenizerSettings settings;
  settings.kind = options.tokenizer.value_or(TokenizerKind::spaces);
  settings.rules = options.rules.value_or(current_rules);
  const bool breaks_words = settings.kind != TokenizerKind::spaces;
  if (breaks_words && !options.keep_function_words) {
    settings.add_stop_words(english_stop_words());
    settings.add_stop_words(chinese_stop_words());
  }
  if (!options.dictionary_file.empty()) {
    if (!breaks_words) {
      throw InputError("--dictionary has no effect on the tokenizer `spaces`",
                       "add --tokenizer words or weibo");
    }
    read_dictionary(LineReader(options.dictionary_file), settings.dictionary);
  }
  return settings;
}

void check_agrees(const TextOptions& options, const TokenizerSettings& inherited) {
  constexpr std::string_view remedy = "leave the flag out, or start again from the text";
  if (options.tokenizer.value_or(inherited.kind) != inherited.kind) {
    throw InputError(
        fmt::format("--tokenizer {} is not `{}`, which the model or prepared corpus was made with",
                    name_of(*options.tokenizer), name_of(inherited.kind)),
        remedy);
  }
  if (options.keep_function_words && inherited.kind != TokenizerKind::spaces) {
    std::vector<std::string_view> built_in;
    split_fields(english_stop_words(), built_in);
    if (std::ranges::all_of(built_in,
                            [&](std::string_view word) { return inherited.stop_words.contains(fold(word)); }))
      throw InputError("the model or prepared corpus was made without --keep-function-words", remedy);
  }
  if (options.dictionary_file.empty()) return;
  Dictionary given;
  read_dictionary(LineReader(options.dictionary_file), given);
  Bytes ours;
  Bytes theirs;
  given.write(ours);
  inherited.dictionary.write(theirs);
  if (ours != theirs)
    throw InputError("--dictionary is not the one that the model or prepared corpus was made with", remedy);
}

std::uint64_t rules_in(const Sections& sections) {
  const auto found = sections.find(rules_section);
  return found == sections.end() ? first_rules : ByteReader(found->second).varint();
}

}  // namespace

TextSettings resolve_text_settings(const TextOptions& options, const TextSettings* inherited) {
  if (inherited != nullptr) check_agrees(options, inherited->tokenizer);
  TextSettings settings = inherited != nullptr ? *inherited : TextSettings{new_tokenizer(options)};
  if (!options.stop_words_file.empty()) {
    LineReader lines(options.stop_words_file);
    while (const auto line = lines.next()) settings.tokenizer.add_stop_words(*line);
  }
  settings.weighting = options.weighting.value_or(settings.weighting);
  settings.min_documents = options.min_documents.value_or(settings.min_documents);
  settings.max_share = options.max_share.value_or(settings.max_share);
  return settings;
}

void TextSettings::write(Bytes& out) const {
  tokenizer.write(out);
  put_varint(out, static_cast<std::uint64_t>(weighting));
  put_varint(out, min_documents);
  put_amount(out, max_share);
}

Sections TextSettings::sections() const {
  Sections sections;
  put_varint(sections[std::string(rules_section)], tokenizer.rules);
  return sections;
}

TextSettings TextSettings::read(ByteReader& in, const Sections& sections) {
  TextSettings settings{TokenizerSettings::read(in),
                        static_cast<Weighting>(in.below(names_of(Weighting{}).size())), in.varint(),
                        in.amount()};
  settings.tokenizer.rules = rules_in(sections);
  return settings;
}

std::uint64_t checked_rules(const FramedReader& file) {
  const std::uint64_t rules = rules_in(file.sections());
  if (rules > current_rules)
    throw LaterVersion(file.name(), fmt::format("version {} of the rules of tokenising", rules));
  return rules;
}

}  // namespace adlda
