#include "jobs/new_text.h"

#include "corpus/text_survey.h"
#include "corpus/word_learning.h"

namespace adlda {
namespace {

std::string_view reason_for(TokenizerKind kind) {
  constexpr std::array reasons{"is already tokens", "is raw", "is unsegmented Chinese"};
  return reasons.at(static_cast<std::size_t>(kind));
}

class NewTextReader {
 public:
  NewTextReader(const Input& input, Workers workers, Messages& messages)
      : input_(input), workers_(workers), messages_(messages) {}

  Source read(const Inheritance& inherited) && {
    Source& source = opened_.source;
    run_on_root(workers_.ranks, [&] {
      opened_ = open_source(input_, inherited, workers_.threads.size(), messages_);
      const bool is_inherited = opened_.inherited.settings != nullptr || opened_.inherited.resumed;
      if (is_inherited) check_is_segmented();
      const std::optional<TextFindings> findings = is_inherited ? std::nullopt : survey_text();
      source.settings =
          resolve_text_settings(input_, opened_.inherited, messages_, source.watch.get(), findings);
    });
    share_settings(source, workers_.ranks);
    if (any_rank(workers_.ranks, opened_.has_new_text && source.settings.tokenizer.learns_words)) {
      run_on_root(workers_.ranks, [&] {
        if (spool_ == nullptr) spool_records(nullptr);
      });
      learn_words(spool_, source.settings.tokenizer, workers_);
    }
    return std::move(source);
  }

 private:
  /// Reads all records into a spool, which takes the reader's place. `survey`, if given, sees each text.
  void spool_records(TextSurvey* survey) {
    auto spool = std::make_unique<RecordSpool>();
    try {
      for (Record record; opened_.source.reader->next(record); record.clear()) {
        if (workers_.stop != nullptr && *workers_.stop) throw StoppedOnRequest("while reading");
        if (survey != nullptr) survey->add(record.text);
        spool->add(record);
      }
    } catch (const InputError&) {
      spool->end_with(std::current_exception());
    }
    spool_ = spool.get();
    opened_.source.reader = std::move(spool);
  }

  /// An update that names no tokenizer must not add whole posts to a model of tokens.
  void check_is_segmented() {
    if (!opened_.has_text || !opened_.has_new_text || input_.has(opt::tokenizer) ||
        fixed_tokenizer(input_, opened_.inherited) != TokenizerKind::spaces)
      return;
    TextSurvey survey;
    spool_records(&survey);
    if (survey.kind() == TokenizerKind::weibo ||
        (survey.has_sentences() && !rules_in_force(opened_.inherited).drops_non_words)) {
      throw InputError("the new text has unsegmented sentences, but the model was made from tokens",
                       fmt::format("segment it in the same way, or pass {} to take them for words",
                                   opt::tokenizer.set_to("spaces")));
    }
  }

  /// Nothing if the options leave no choice to the text.
  std::optional<TextFindings> survey_text() {
    const std::optional<TokenizerKind> fixed = fixed_tokenizer(input_, opened_.inherited);
    if (!opened_.has_text || fixed == TokenizerKind::spaces ||
        (fixed && input_[opt::learn_words] == LearnWords::off))
      return std::nullopt;
    TextSurvey survey;
    spool_records(&survey);
    const TokenizerKind kind = fixed ? *fixed : survey.kind();
    if (!fixed && survey.has_text()) {
      const bool is_distinct =
          (kind == TokenizerKind::weibo || input_[opt::distinct]) && !input_[opt::keep_copies];
      messages_.note(fmt::format("the text {}, so the tokenizer is {}{}", reason_for(kind), name_of(kind),
                                 is_distinct ? " and copies count once" : ""));
    }
    return survey.findings(kind, input_[opt::keep_function_words], messages_);
  }

  const Input& input_;
  Workers workers_;
  Messages& messages_;
  OpenedSource opened_;
  const RecordSpool* spool_ = nullptr;  // The source's reader, once all records have been read.
};

}  // namespace

RecordStream read_new_text(const Input& input, const Inheritance& inherited, Workers workers,
                           Messages& messages) {
  return {NewTextReader(input, workers, messages).read(inherited), workers, &messages};
}

}  // namespace adlda
