#include "jobs/new_text.h"

#include "corpus/text_survey.h"
#include "corpus/word_learning.h"

namespace adlda {
namespace {

std::string_view reason_for(TokenizerKind kind) {
  constexpr std::array reasons{"is already tokens", "is raw", "is unsegmented Chinese"};
  return reasons.at(static_cast<std::size_t>(kind));
}

/// An update that names no tokenizer must not add whole posts to a model of tokens.
void check_is_segmented(const TextSurvey& survey, const Inheritance& inherited) {
  if (survey.kind() != TokenizerKind::weibo &&
      (!survey.has_sentences() || rules_in_force(inherited).drops_non_words))
    return;
  throw InputError("the new text has unsegmented sentences, but the model was made from tokens",
                   fmt::format("segment it in the same way, or pass {} to take them for words",
                               opt::tokenizer.set_to("spaces")));
}

TextFindings findings_of(const TextSurvey& survey, std::optional<TokenizerKind> fixed, const Input& input,
                         Messages& messages) {
  const TokenizerKind kind = fixed ? *fixed : survey.kind();
  if (!fixed && survey.has_text()) {
    const bool is_distinct =
        (kind == TokenizerKind::weibo || input[opt::distinct]) && !input[opt::keep_copies];
    messages.note(fmt::format("the text {}, so the tokenizer is {}{}", reason_for(kind), name_of(kind),
                              is_distinct ? " and copies count once" : ""));
  }
  return survey.findings(kind, input[opt::keep_function_words], messages);
}

bool is_inherited(const Inheritance& inherited) { return inherited.settings != nullptr || inherited.resumed; }

/// False if the options leave no choice to the text, and nothing to check in it.
bool needs_survey(const OpenedSource& opened, const Input& input) {
  if (!opened.has_text) return false;
  if (is_inherited(opened.inherited)) {
    return opened.has_new_text && !input.has(opt::tokenizer) &&
           fixed_tokenizer(input, opened.inherited) == TokenizerKind::spaces;
  }
  const std::optional<TokenizerKind> fixed = fixed_tokenizer(input, opened.inherited);
  return fixed != TokenizerKind::spaces && !(fixed && input[opt::learn_words] == LearnWords::off);
}

}  // namespace

RecordStream read_new_text(const Input& input, const Inheritance& inherited, Workers workers,
                           Messages& messages) {
  OpenedSource opened = open_source(input, inherited, workers.ranks, messages);
  const bool surveys = make_on_root(workers.ranks, [&] { return needs_survey(opened, input); });
  RecordStream records(std::move(opened.source), workers, &messages);
  std::optional<TextSurvey> survey;
  if (surveys) survey.emplace(records.spool(), workers);

  Source& source = records.source();
  run_on_root(workers.ranks, [&] {
    std::optional<TextFindings> findings;
    if (survey && is_inherited(opened.inherited)) {
      check_is_segmented(*survey, opened.inherited);
    } else if (survey) {
      findings = findings_of(*survey, fixed_tokenizer(input, opened.inherited), input, messages);
    }
    source.settings = resolve_text_settings(input, opened.inherited, messages, source.watch.get(), findings);
  });
  share_settings(source, workers.ranks);
  if (any_rank(workers.ranks, opened.has_new_text && source.settings.tokenizer.learns_words)) {
    const BlockSpool& spool = records.spool();
    records.throw_any_error();
    learn_words(spool, source.settings.tokenizer, workers);
  }
  return records;
}

}  // namespace adlda
