#include "corpus/source.h"

#include "base/communicator.h"
#include "base/strings.h"
#include "corpus/prepared.h"
#include "corpus/text_survey.h"
#include "io/decoding.h"
#include "records/article_folders.h"
#include "records/file_records.h"
#include "records/formats/formats.h"
#include "records/read_ahead.h"

namespace adlda {
namespace {

constexpr std::size_t max_files_ahead = 8;
constexpr std::size_t max_bytes_ahead = std::size_t{64} << 20;  // Per file.

/// False for a pipe, which may block, and for a file so small that starting a thread costs more.
bool is_worth_a_thread(const ListedFile& file) {
  constexpr std::uintmax_t min_bytes = 16 << 10;
  std::error_code error;
  return file.path != "-" && std::filesystem::file_size(file.path, error) >= min_bytes && !error;
}

class JoinedFiles final : public RecordReader {
 public:
  JoinedFiles(Input input, std::vector<ListedFile> files, RecordRules rules, std::size_t num_threads,
              Messages& messages)
      : input_(std::move(input)),
        files_(std::move(files)),
        rules_(rules),
        max_open_(std::min(num_threads, max_files_ahead)),
        messages_(messages) {}

  bool next(Record& record) override {
    if (open_.empty()) open_files();
    while (!open_.empty()) {
      if (open_.front()->next(record)) {
        if (!record.error.empty() && ++num_bad_records_ == 1) first_bad_record_ = record.error;
        return true;
      }
      record.clear();
      open_.pop_front();
      open_files();
    }
    if (const std::uint64_t count = std::exchange(num_bad_records_, 0); count > 0)
      messages_.warn(fmt::format("{} could not be read, and {} empty; the first is {}",
                                 counted(count, "record"), count == 1 ? "is" : "are", first_bad_record_));
    return false;
  }
  bool ready() const override { return open_.empty() || open_.front()->ready(); }

 private:
  void open_files() {
    while (num_opened_ < files_.size() && open_.size() < max_open_) {
      const ListedFile& file = files_[num_opened_];
      const bool has_thread = max_open_ > 1 && is_worth_a_thread(file);
      if (!has_thread && !open_.empty()) return;  // Opening it now would print its messages early.
      const auto open = [this, &file,
                         is_first = num_opened_++ == 0](Messages& messages) -> std::unique_ptr<RecordReader> {
        if (!input_.supplied.contains(file.path) &&
            (is_prepared(file.path) || file.path.ends_with(".corpus")))
          return std::make_unique<PreparedReader>(file.path, *input_.guard);
        return open_file(file, is_first, input_, rules_, messages);
      };
      open_.push_back(has_thread ? read_ahead(open, max_bytes_ahead, messages_) : open(messages_));
    }
  }

  Input input_;
  std::vector<ListedFile> files_;
  RecordRules rules_;
  std::size_t max_open_;
  Messages& messages_;
  std::size_t num_opened_ = 0;
  std::deque<std::unique_ptr<RecordReader>> open_;  // The one that is being read, and those that read ahead.
  std::uint64_t num_bad_records_ = 0;
  std::string first_bad_record_;
};

/// Reads all of the source into a spool, which takes its reader's place, and shows each text to `survey`.
void spool_and_survey(Source& source, TextSurvey& survey, const std::atomic<bool>* stop) {
  auto spool = std::make_unique<RecordSpool>();
  try {
    for (Record record; source.reader->next(record); record.clear()) {
      if (stop != nullptr && *stop) throw StoppedOnRequest("while reading");
      survey.add(record.text);
      spool->add(record);
    }
  } catch (const InputError&) {
    spool->end_with(std::current_exception());
  }
  source.spool = spool.get();
  source.reader = std::move(spool);
}

/// False for a file of word counts, which no tokenizer changes.
bool may_hold_text(const ListedFile& file, const Input& input) {
  if (input.supplied.contains(file.path)) return !input.supplied.at(file.path).columns;
  using enum Format;
  return !is_prepared(file.path) &&
         std::ranges::count(std::array{plda, vw, ldac, uci, mm}, format_of(file.path, input)) == 0;
}

std::string_view reason_for(TokenizerKind kind) {
  constexpr std::array reasons{"is already tokens", "is raw", "is unsegmented Chinese"};
  return reasons.at(static_cast<std::size_t>(kind));
}

void check_grouping(const std::string& path, const PreparedReader& prepared, const Input& input) {
  if (input.needs_times && input.has(opt::time_column))
    throw InputError(path + " is a prepared corpus, which holds no times",
                     "give the table that it was made from");
  if (ascii_lower(input[opt::group_by]) == ascii_lower(prepared.group_column())) return;
  throw InputError(
      input.has(opt::group_by)
          ? fmt::format("{} was not prepared with {}", path, opt::group_by.set_to(input[opt::group_by]))
          : fmt::format("{} was not prepared without {}, as the others were", path, opt::group_by),
      "prepare it again in that way");
}

void adopt_learned_words(const std::string& path, const TokenizerSettings& theirs, TokenizerSettings& ours,
                         bool may_grow, Messages& messages) {
  if (ours.kind != theirs.kind) {
    return messages.warn(
        fmt::format("{} was prepared with the tokenizer `{}`, but `{}` is in use here; prepare it again if "
                    "its words do not match",
                    path, name_of(theirs.kind), name_of(ours.kind)));
  }
  Vocabulary learned = ours.learned_words;
  learned.extend(theirs.learned_words);
  if (const std::size_t lacking = learned.size() - theirs.learned_words.size(); lacking > 0) {
    messages.warn(fmt::format(
        "{} was prepared without {} that {} in use here, so it may have them in pieces; give the text itself",
        path, counted(lacking, "learned word"), lacking == 1 ? "is" : "are"));
  }
  if (may_grow) ours.learned_words = std::move(learned);
}

}  // namespace

Source open_source(Input input, Inheritance inherited, std::size_t num_threads, ListWatch& watch,
                   Messages& messages, const std::atomic<bool>* stop) {
  check_encoding(input[opt::encoding]);
  const bool is_supplied = !input.paths.empty() && input.supplied.contains(input.paths[0]);
  std::vector<ListedFile> files;
  if (is_supplied) files.push_back({input.paths[0], input.paths[0]});
  if (!is_supplied) files = list_files(input.paths, input, messages);

  // Where nothing is inherited, the first prepared corpus gives the settings.
  const bool may_grow = inherited.settings == nullptr || inherited.may_grow;
  TextSettings base;
  std::size_t num_prepared = 0;
  for (const ListedFile& file : files) {
    if (is_supplied || !is_prepared(file.path)) continue;
    const PreparedReader prepared(file.path, *input.guard);
    if (++num_prepared == 1) {
      base = inherited.settings != nullptr ? *inherited.settings : prepared.settings();
      inherited.settings = &base;
      if (!input.has(opt::group_by) && !prepared.group_column().empty())
        input.set(opt::group_by, prepared.group_column());
    }
    check_grouping(file.path, prepared, input);
    adopt_learned_words(file.path, prepared.settings().tokenizer, base.tokenizer, may_grow, messages);
  }

  if (!is_supplied && !input.is_resumed) check_not_articles(files, input);

  const std::optional<TokenizerKind> fixed = fixed_tokenizer(input, inherited);
  const bool has_text =
      std::ranges::any_of(files, [&](const ListedFile& file) { return may_hold_text(file, input); });
  const bool has_own_text = num_prepared < files.size() && !inherited.resumed && may_grow;
  const RecordRules rules{inherited.settings != nullptr && fixed == TokenizerKind::spaces,
                          rules_in_force(inherited).reads_any_word_list};
  Source source{std::make_unique<JoinedFiles>(input, std::move(files), rules, num_threads, messages)};
  source.group_column = input[opt::group_by];
  TextSurvey survey;
  std::optional<TextFindings> findings;
  if (inherited.settings != nullptr || inherited.resumed) {
    // An update that names no tokenizer must not add whole posts to a model of tokens.
    if (has_text && has_own_text && fixed == TokenizerKind::spaces && !input.has(opt::tokenizer)) {
      spool_and_survey(source, survey, stop);
      if (survey.kind() == TokenizerKind::weibo ||
          (survey.has_sentences() && !rules_in_force(inherited).drops_non_words)) {
        throw InputError("the new text has unsegmented sentences, but the model was made from tokens",
                         fmt::format("segment it in the same way, or pass {} to take them for words",
                                     opt::tokenizer.set_to("spaces")));
      }
    }
  } else if (has_text &&
             (!fixed || (fixed != TokenizerKind::spaces && input[opt::learn_words] != LearnWords::off))) {
    spool_and_survey(source, survey, stop);
    const TokenizerKind kind = fixed ? *fixed : survey.kind();
    if (!fixed && survey.has_text()) {
      const bool is_distinct =
          (kind == TokenizerKind::weibo || input[opt::distinct]) && !input[opt::keep_copies];
      messages.note(fmt::format("the text {}, so the tokenizer is {}{}", reason_for(kind), name_of(kind),
                                is_distinct ? " and copies count once" : ""));
    }
    findings = survey.findings(kind, input[opt::keep_function_words], messages);
  }
  source.settings = resolve_text_settings(input, inherited, messages, &watch, findings);
  source.learns_words = source.settings.tokenizer.learns_words && has_own_text;
  if (source.learns_words && source.spool == nullptr) spool_and_survey(source, survey, stop);
  return source;
}

}  // namespace adlda
