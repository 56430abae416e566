#include "corpus/source.h"

#include <fmt/format.h>

#include <filesystem>
#include <utility>

#include "base/strings.h"
#include "corpus/prepared.h"
#include "io/decoding.h"
#include "records/file_records.h"
#include "records/read_ahead.h"

namespace adlda {
namespace {

constexpr std::size_t max_files_ahead = 8;
constexpr std::size_t max_bytes_ahead = std::size_t{64} << 20;  // For each of them.

/// Not a pipe, which has no size and may have to be waited for, nor so small that a thread costs more.
bool is_worth_a_thread(const ListedFile& file) {
  constexpr std::uintmax_t min_bytes = 16 << 10;
  std::error_code error;
  return file.path != "-" && std::filesystem::file_size(file.path, error) >= min_bytes && !error;
}

}  // namespace

Source::Source(ReadOptions read, const TextOptions& text, const TextSettings* inherited, Messages& messages,
               ListWatch& watch, std::size_t num_threads)
    : options_(std::move(read)), messages_(messages), max_open_(std::min(num_threads, max_files_ahead)) {
  check_encoding(options_.encoding);
  files_ = list_files(options_, messages);

  std::optional<TextSettings> base;
  if (inherited != nullptr) base = *inherited;
  for (const ListedFile& file : files_) {
    if (!file.is_supplied && is_prepared(file.path))
      adopt_prepared(file.path, base, inherited == nullptr || text.extends);
  }
  settings_ = resolve_text_settings(text, base ? &*base : nullptr, messages, &watch);
  is_to_learn_from_ = settings_.tokenizer.learns_words && !text.resumed && (!base || text.extends) &&
                      num_prepared_ < files_.size();
}

void Source::adopt_prepared(const std::string& path, std::optional<TextSettings>& inherited, bool may_grow) {
  if (options_.needs_times && !options_.time_column.empty())
    throw InputError(path + " is a prepared corpus, which holds no times",
                     "give the table that it was made from");
  const PreparedReader reader(path);
  if (++num_prepared_ == 1 && group_column().empty()) options_.group_column = reader.group_column();
  if (ascii_lower(group_column()) != ascii_lower(reader.group_column())) {
    throw InputError(fmt::format("{} was not prepared {}", path,
                                 group_column().empty() ? "without --group-by, as the others were"
                                                        : "with --group-by " + group_column()),
                     "prepare it again in that way");
  }
  if (!inherited) inherited = reader.settings();
  TokenizerSettings& ours = inherited->tokenizer;
  const TokenizerSettings& theirs = reader.settings().tokenizer;
  Vocabulary learned = ours.learned_words;
  learned.extend(theirs.learned_words);
  if (ours.kind != theirs.kind) {
    messages_.warn(
        fmt::format("{} was prepared with the tokenizer `{}`, but `{}` is in use here; prepare it again if "
                    "its words do not match",
                    path, name_of(theirs.kind), name_of(ours.kind)));
  } else if (learned.size() > theirs.learned_words.size()) {
    messages_.warn(fmt::format(
        "{} was prepared without {} that {} in use here, so it may have them in pieces; give the text itself",
        path, counted(learned.size() - theirs.learned_words.size(), "learned word"),
        learned.size() == theirs.learned_words.size() + 1 ? "is" : "are"));
  }
  if (may_grow && ours.kind == theirs.kind) ours.learned_words = std::move(learned);
}

void Source::open_files() {
  while (num_opened_ < files_.size() && open_.size() < max_open_) {
    const ListedFile& file = files_[num_opened_];
    const bool has_thread = max_open_ > 1 && files_.size() > 1 && is_worth_a_thread(file);
    if (!has_thread && !open_.empty()) return;  // Its messages must wait for its turn.
    const auto open = [this, &file, is_first = num_opened_++ == 0](Messages& messages) {
      return open_records(file, is_first, options_, settings_.tokenizer, messages);
    };
    open_.push_back(has_thread ? read_ahead(open, max_bytes_ahead, messages_) : open(messages_));
  }
}

bool Source::next(Record& record) {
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

}  // namespace adlda
