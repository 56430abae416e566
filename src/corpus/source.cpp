#include "corpus/source.h"

#include "base/strings.h"
#include "corpus/prepared.h"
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

/// False for a file of word counts, which no tokenizer changes.
bool may_hold_text(const ListedFile& file, const Input& input) {
  if (input.supplied.contains(file.path)) return !input.supplied.at(file.path).columns;
  using enum Format;
  return !is_prepared(file.path) &&
         std::ranges::count(std::array{plda, vw, ldac, uci, mm}, format_of(file.path, input)) == 0;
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

/// The input as its files are read: a prepared corpus passes its grouping on to any text beside it.
Input with_grouping_of(const PreparedReader& prepared, Input input) {
  if (!input.has(opt::group_by) && !prepared.group_column().empty())
    input.set(opt::group_by, prepared.group_column());
  return input;
}

}  // namespace

OpenedSource open_source(const Input& input, const Inheritance& inherited, std::size_t num_threads,
                         Messages& messages) {
  check_encoding(input[opt::encoding]);
  const bool is_supplied = !input.paths.empty() && input.supplied.contains(input.paths[0]);
  std::vector<ListedFile> files;
  if (is_supplied) files.push_back({input.paths[0], input.paths[0]});
  if (!is_supplied) files = list_files(input.paths, input, messages);

  OpenedSource opened{{}, inherited};
  const bool may_grow = inherited.settings == nullptr || inherited.may_grow;
  Input grouped = input;
  std::size_t num_prepared = 0;
  for (const ListedFile& file : files) {
    if (is_supplied || !is_prepared(file.path)) continue;
    const PreparedReader prepared(file.path, *input.guard);
    if (++num_prepared == 1) {
      opened.of_prepared = std::make_unique<TextSettings>(
          inherited.settings != nullptr ? *inherited.settings : prepared.settings());
      opened.inherited.settings = opened.of_prepared.get();
      grouped = with_grouping_of(prepared, input);
    }
    check_grouping(file.path, prepared, grouped);
    adopt_learned_words(file.path, prepared.settings().tokenizer, opened.of_prepared->tokenizer, may_grow,
                        messages);
  }
  if (!is_supplied && !input.is_resumed) check_not_articles(files, input);

  opened.has_text =
      std::ranges::any_of(files, [&](const ListedFile& file) { return may_hold_text(file, input); });
  opened.has_new_text = num_prepared < files.size() && !inherited.resumed && may_grow;
  const RecordRules rules{opened.inherited.settings != nullptr &&
                              fixed_tokenizer(input, opened.inherited) == TokenizerKind::spaces,
                          rules_in_force(opened.inherited).reads_any_word_list};
  opened.source.group_column = grouped[opt::group_by];
  if (is_supplied) opened.source.columns = input.supplied.at(input.paths[0]).columns;
  opened.source.reader =
      std::make_unique<JoinedFiles>(std::move(grouped), std::move(files), rules, num_threads, messages);
  return opened;
}

void share_settings(Source& source, Communicator& ranks) {
  if (ranks.size() == 1) return;
  Bytes message;
  put_sections(message, source.settings.sections());
  source.settings.write(message);
  put_string(message, source.group_column);
  for (const ListWatch::List& list : source.watch->lists) {
    put_string(message, list.name);
    list.words.write(message);
  }
  ranks.broadcast(message);
  if (ranks.is_root()) return;
  ByteReader in(message);
  const Sections sections = read_sections(in);
  source.settings = TextSettings::read(in, sections);
  source.group_column = in.string();
  while (!in.done()) {
    const std::string name(in.string());
    source.watch->lists.emplace_back(name, Vocabulary::read(in));
  }
}

}  // namespace adlda
