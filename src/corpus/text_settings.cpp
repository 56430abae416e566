#include "corpus/text_settings.h"

#include <fmt/format.h>

#include "base/unicode.h"
#include "base/white_space.h"
#include "corpus/word_lists.h"
#include "text/stop_words.h"

namespace adlda {
namespace {

std::uint64_t rules_in(const Sections& sections) {
  const auto found = sections.find(rules_section);
  return found == sections.end() ? first_rules : ByteReader(found->second).varint();
}

/// What has no section is as in the first release.
void apply_sections(const Sections& sections, TextSettings& settings) {
  const auto reader_of = [&](std::string_view name) {
    const auto found = sections.find(name);
    return found == sections.end() ? std::nullopt : std::optional(ByteReader(found->second));
  };
  TokenizerSettings& tokenizer = settings.tokenizer;
  tokenizer.rules = rules_in(sections);
  auto learned = reader_of(learned_words_section);
  tokenizer.learns_words = learned && learned->below(2) == 1;
  tokenizer.learned_words = learned ? Vocabulary::read(*learned) : Vocabulary();
  auto kept = reader_of(single_characters_section);
  tokenizer.drops_single_characters = kept.has_value();
  tokenizer.kept_characters = kept ? Vocabulary::read(*kept) : Vocabulary();
  settings.distinct = sections.contains(distinct_section);
}

TextSettings new_settings(const TextOptions& options) {
  TextSettings settings;
  TokenizerSettings& tokenizer = settings.tokenizer;
  tokenizer.kind = options.tokenizer.value_or(TokenizerKind::spaces);
  if (options.resumed) tokenizer.rules = rules_in(*options.resumed);
  if (tokenizer.kind == TokenizerKind::spaces) return settings;
  tokenizer.learns_words = tokenizer.drops_single_characters = true;
  if (!options.keep_function_words) {
    tokenizer.add_stop_words(english_stop_words());
    tokenizer.add_stop_words(chinese_stop_words());
  }
  return settings;
}

constexpr std::string_view agreeing_remedy = "leave the flag out, or start again from the text";

void check_agrees(const TextOptions& options, const TokenizerSettings& inherited) {
  if (options.tokenizer.value_or(inherited.kind) != inherited.kind) {
    throw InputError(
        fmt::format("--tokenizer {} is not `{}`, which the model or prepared corpus was made with",
                    name_of(*options.tokenizer), name_of(inherited.kind)),
        agreeing_remedy);
  }
  if (options.keep_function_words && inherited.kind != TokenizerKind::spaces) {
    std::vector<std::string_view> built_in;
    split_fields(english_stop_words(), built_in);
    if (std::ranges::all_of(built_in,
                            [&](std::string_view word) { return inherited.stop_words.contains(fold(word)); }))
      throw InputError("the model or prepared corpus was made without --keep-function-words",
                       agreeing_remedy);
  }
  if (options.extends) return;
  const bool has_learned = inherited.learns_words || inherited.learned_words.size() > 0;
  if (options.learn_words && (options.learn_words == LearnWords::on) != has_learned)
    throw InputError("the model or prepared corpus was made with another --learn-words", agreeing_remedy);
  if (options.single_characters &&
      (options.single_characters == SingleCharacters::drop) != inherited.drops_single_characters)
    throw InputError("the model or prepared corpus was made with another --single-characters",
                     agreeing_remedy);
}

void apply_word_flags(const TextOptions& options, TokenizerSettings& tokenizer) {
  if (tokenizer.kind == TokenizerKind::spaces &&
      (!options.dictionary_files.empty() || options.learn_words == LearnWords::on)) {
    throw InputError(fmt::format("{} has no effect on the tokenizer `spaces`",
                                 options.dictionary_files.empty() ? "--learn-words" : "--dictionary"),
                     "add --tokenizer words or weibo");
  }
  if (options.learn_words) tokenizer.learns_words = options.learn_words == LearnWords::on;
  if (options.single_characters)
    tokenizer.drops_single_characters = options.single_characters == SingleCharacters::drop;
}

void keep_whole(const std::vector<std::string>& words, TokenizerSettings& tokenizer) {
  Dictionary entries;
  for (const std::string& typed : words) {
    const std::string word = tokenizer.folded(typed);
    if (is_single_ideograph(word)) tokenizer.kept_characters.add(word);
    if (tokenizer.kind != TokenizerKind::spaces && word.size() <= Dictionary::max_entry_bytes)
      entries.add(word, Dictionary::default_frequency);
  }
  tokenizer.dictionary.extend(entries);
}

void read_lists(const TextOptions& options, bool may_grow, TokenizerSettings& tokenizer, Messages& messages,
                ListWatch& watch) {
  const WordListReader reader(tokenizer, options.list_encoding,
                              options.resumed && tokenizer.rules == first_rules, messages);
  Dictionary given;
  for (const std::string& file : options.dictionary_files)
    watch.lists.emplace_back("--dictionary " + file,
                             reader.read_dictionary(file, given, tokenizer.kept_characters));
  if (tokenizer.dictionary.extend(given) && !may_grow)
    throw InputError("--dictionary has words that the model or prepared corpus was made without",
                     agreeing_remedy);
  if (may_grow) keep_whole(options.whole_words, tokenizer);
  for (const std::string& word : options.stop_words) tokenizer.add_stop_words(word);
  for (const std::string& file : options.stop_words_files)
    tokenizer.stop_words.extend(
        watch.lists.emplace_back("--stopwords " + file, reader.stop_words(file)).words);
}

}  // namespace

TextSettings resolve_text_settings(const TextOptions& options, const TextSettings* inherited,
                                   Messages& messages, ListWatch* watch) {
  if (inherited != nullptr) check_agrees(options, inherited->tokenizer);
  TextSettings settings = inherited != nullptr ? *inherited : new_settings(options);
  if (options.resumed) apply_sections(*options.resumed, settings);
  apply_word_flags(options, settings.tokenizer);
  ListWatch unwatched;
  read_lists(options, inherited == nullptr || options.extends, settings.tokenizer, messages,
             watch != nullptr ? *watch : unwatched);
  settings.distinct |= options.distinct;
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
  if (tokenizer.learns_words || tokenizer.learned_words.size() > 0) {
    Bytes& learned = sections[std::string(learned_words_section)];
    put_varint(learned, tokenizer.learns_words ? 1 : 0);
    tokenizer.learned_words.write(learned);
  }
  if (tokenizer.drops_single_characters)
    tokenizer.kept_characters.write(sections[std::string(single_characters_section)]);
  if (distinct) sections.emplace(distinct_section, "");
  return sections;
}

TextSettings TextSettings::read(ByteReader& in, const Sections& sections) {
  TextSettings settings{TokenizerSettings::read(in),
                        static_cast<Weighting>(in.below(names_of(Weighting{}).size())), in.varint(),
                        in.amount()};
  apply_sections(sections, settings);
  return settings;
}

std::uint64_t checked_rules(const FramedReader& file) {
  const std::uint64_t rules = rules_in(file.sections());
  if (rules > current_rules)
    throw LaterVersion(file.name(), fmt::format("version {} of the rules of tokenising", rules));
  return rules;
}

}  // namespace adlda
