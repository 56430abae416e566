#include "corpus/text_options.h"

#include "base/unicode.h"
#include "base/white_space.h"
#include "corpus/word_lists.h"
#include "text/languages/stop_words.h"

namespace adlda {
namespace {

std::optional<TokenizerKind> given_tokenizer(const Options& options) {
  const TokenizerChoice choice = options[opt::tokenizer].value_or(TokenizerChoice::automatic);
  return choice == TokenizerChoice::automatic ? std::nullopt
                                              : std::optional(static_cast<TokenizerKind>(choice));
}

TextSettings new_settings(const Input& input, const Inheritance& inherited,
                          const std::optional<TextFindings>& findings) {
  TextSettings settings;
  TokenizerSettings& tokenizer = settings.tokenizer;
  tokenizer.kind =
      findings ? findings->kind : fixed_tokenizer(input, inherited).value_or(TokenizerKind::spaces);
  if (findings) tokenizer.found_stop_words = findings->function_words;
  if (findings && findings->has_non_words) tokenizer.rules = rules_of_noisy_tokens;
  if (tokenizer.kind == TokenizerKind::spaces) return settings;
  tokenizer.rules = rules_in_force(inherited);
  tokenizer.learns_words = tokenizer.drops_single_characters = true;
  settings.distinct = tokenizer.kind == TokenizerKind::weibo;
  if (tokenizer.rules.drops_noise) settings.min_documents = 0;
  if (!input[opt::keep_function_words]) {
    tokenizer.add_stop_words(english_stop_words());
    tokenizer.add_stop_words(chinese_stop_words());
    if (tokenizer.rules.keeps_words_whole) tokenizer.add_stop_words(chinese_filler_words());
  }
  return settings;
}

constexpr std::string_view agreeing_remedy = "leave it out, or start again from the text";

void check_agrees(const Input& input, const TokenizerSettings& inherited, bool may_grow) {
  if (given_tokenizer(input).value_or(inherited.kind) != inherited.kind) {
    throw InputError(fmt::format("{} {} is not `{}`, which the model or prepared corpus was made with",
                                 opt::tokenizer, name_of(*input[opt::tokenizer]), name_of(inherited.kind)),
                     agreeing_remedy);
  }
  if (input[opt::keep_function_words]) {
    std::vector<std::string_view> built_in;
    split_fields(english_stop_words(), built_in);
    const auto is_dropped = [&](std::string_view word) { return inherited.stop_words.contains(fold(word)); };
    if (inherited.found_stop_words.size() > 0 ||
        (inherited.kind != TokenizerKind::spaces && std::ranges::all_of(built_in, is_dropped)))
      throw InputError(
          fmt::format("the model or prepared corpus was made without {}", opt::keep_function_words),
          agreeing_remedy);
  }
  if (may_grow) return;
  const bool has_learned = inherited.learns_words || inherited.learned_words.size() > 0;
  if (input[opt::learn_words] && (input[opt::learn_words] == LearnWords::on) != has_learned)
    throw InputError(fmt::format("the model or prepared corpus was made with another {}", opt::learn_words),
                     agreeing_remedy);
  if (input[opt::single_characters] &&
      (input[opt::single_characters] == SingleCharacters::drop) != inherited.drops_single_characters)
    throw InputError(
        fmt::format("the model or prepared corpus was made with another {}", opt::single_characters),
        agreeing_remedy);
}

void apply_word_options(const Input& input, TokenizerSettings& tokenizer) {
  const auto refuse_for_spaces = [&](const OptionSpec& option, bool applies) {
    if (!applies || tokenizer.kind != TokenizerKind::spaces) return;
    throw InputError(fmt::format("{} has no effect on the tokenizer `spaces`", option),
                     fmt::format("add {} or weibo", opt::tokenizer.set_to("words")));
  };
  refuse_for_spaces(opt::dictionary, input.has(opt::dictionary));
  refuse_for_spaces(opt::learn_words, input[opt::learn_words] == LearnWords::on);
  if (input[opt::learn_words]) tokenizer.learns_words = input[opt::learn_words] == LearnWords::on;
  if (input[opt::single_characters])
    tokenizer.drops_single_characters = input[opt::single_characters] == SingleCharacters::drop;
}

void keep_whole(const std::vector<std::string>& words, TokenizerSettings& tokenizer) {
  Dictionary entries;
  for (const std::string& typed : words) {
    const std::string word = tokenizer.folded(typed);
    if (is_single_ideograph(word)) tokenizer.kept_characters.add(word);
    if (tokenizer.kind != TokenizerKind::spaces && tokenizer.can_keep_whole(word) &&
        word.size() <= Dictionary::max_entry_bytes)
      entries.add(word, Dictionary::default_frequency);
  }
  tokenizer.dictionary.extend(entries);
}

void read_lists(const Input& input, const Inheritance& inherited, TokenizerSettings& tokenizer,
                Messages& messages, ListWatch& watch) {
  const bool may_grow = inherited.settings == nullptr || inherited.may_grow;
  // A resumed run must parse its word lists under its original rules, or it would get a different corpus.
  const WordListReader reader(tokenizer, input[opt::list_encoding],
                              !inherited.resumed || tokenizer.rules.reads_any_word_list, *input.guard,
                              messages);
  Dictionary given;
  for (const std::string& file : input[opt::dictionary])
    watch.lists.emplace_back(fmt::format("{} ", opt::dictionary) + file,
                             reader.read_dictionary(file, given, tokenizer.kept_characters));
  if (tokenizer.dictionary.extend(given) && !may_grow)
    throw InputError(
        fmt::format("{} has words that the model or prepared corpus was made without", opt::dictionary),
        agreeing_remedy);
  if (may_grow) keep_whole(input.whole_words, tokenizer);
  for (const std::string& word : input.stop_words) tokenizer.add_stop_words(word);
  for (const std::string& file : input[opt::stopwords])
    tokenizer.stop_words.extend(
        watch.lists.emplace_back(fmt::format("{} ", opt::stopwords) + file, reader.stop_words(file)).words);
}

}  // namespace

TokenizerRules rules_in_force(const Inheritance& inherited) {
  if (inherited.resumed) return rules_in(*inherited.resumed);
  return inherited.settings != nullptr ? inherited.settings->tokenizer.rules : tokenizer_rules.back();
}

std::optional<TokenizerKind> fixed_tokenizer(const Options& options, const Inheritance& inherited) {
  if (inherited.settings != nullptr) return inherited.settings->tokenizer.kind;
  if (given_tokenizer(options) || !inherited.resumed) return given_tokenizer(options);
  if (!rules_in_force(inherited).keeps_words_whole) return TokenizerKind::spaces;
  ByteReader in(inherited.resumed->find(rules_section)->second);
  in.varint();
  return static_cast<TokenizerKind>(in.below(names_of(TokenizerKind{}).size()));
}

TextSettings resolve_text_settings(const Input& input, const Inheritance& inherited, Messages& messages,
                                   ListWatch* watch, const std::optional<TextFindings>& findings) {
  if (inherited.settings != nullptr) check_agrees(input, inherited.settings->tokenizer, inherited.may_grow);
  TextSettings settings =
      inherited.settings != nullptr ? *inherited.settings : new_settings(input, inherited, findings);
  if (inherited.resumed) apply_sections(*inherited.resumed, settings);
  settings.tokenizer.stop_words.extend(settings.tokenizer.found_stop_words);
  apply_word_options(input, settings.tokenizer);
  ListWatch unwatched;
  read_lists(input, inherited, settings.tokenizer, messages, watch != nullptr ? *watch : unwatched);
  if (input[opt::distinct] && input[opt::keep_copies])
    throw InputError(fmt::format("{} contradicts {}", opt::distinct, opt::keep_copies), "leave one out");
  settings.distinct = (settings.distinct || input[opt::distinct]) && !input[opt::keep_copies];
  settings.weighting = input[opt::weighting].value_or(settings.weighting);
  settings.min_documents = input[opt::min_docs].value_or(settings.min_documents);
  settings.max_share = input[opt::max_share].value_or(settings.max_share);
  return settings;
}

}  // namespace adlda
