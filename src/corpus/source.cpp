#include "corpus/source.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <utility>

#include "base/strings.h"
#include "corpus/decoding.h"
#include "corpus/formats/formats.h"
#include "corpus/prepared.h"
#include "text/quoted_words.h"

namespace adlda {

Source::Source(ReadOptions read, const TextOptions& text, const TextSettings* inherited, Messages& messages,
               ListWatch& watch)
    : options_(std::move(read)), messages_(messages) {
  check_encoding(options_.encoding);
  files_ = list_files(options_, messages);

  std::optional<TextSettings> base;
  if (inherited != nullptr) base = *inherited;
  for (const ListedFile& file : files_) {
    if (is_prepared(file.path)) adopt_prepared(file.path, base, inherited == nullptr || text.extends);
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

void Source::open_next() {
  const ListedFile& file = files_[num_opened_++];
  has_word_lists_ = false;
  if (is_prepared(file.path) || file.path.ends_with(".corpus")) {
    current_ = std::make_unique<PreparedReader>(file.path);
    return;
  }
  const Format format = format_of(file.path, options_);
  current_ = open_format(format, file, options_, messages_);
  has_word_lists_ = has_columns(format) && settings_.tokenizer.rules > first_rules;
  // One warning for each of a million small files would help nobody.
  if (format != Format::files || num_opened_ == 1)
    hints_.emplace(file.path, format, options_, settings_.tokenizer.kind, messages_);
}

bool Source::next_in_file(Record& record) {
  try {
    if (!current_->next(record)) return false;
  } catch (const BadRecord& bad) {
    if (options_.bad_records == BadRecords::stop || !current_->can_skip_records()) throw;
    record.text.clear();
    record.counted.clear();
    record.time.clear();
    record.error = bad.place_and_cause();
    if (++num_bad_records_ == 1) first_bad_record_ = record.error;
    return true;
  }
  if (has_word_lists_) {
    if (const auto words = quoted_words(record.text)) record.text = fmt::to_string(fmt::join(*words, " "));
  }
  if (hints_) hints_->look_at(record);
  return true;
}

bool Source::next(Record& record) {
  while (current_ || num_opened_ < files_.size()) {
    if (!current_) open_next();
    if (next_in_file(record)) return true;
    if (hints_) hints_->conclude();
    hints_.reset();
    current_.reset();
  }
  if (const std::uint64_t count = std::exchange(num_bad_records_, 0); count > 0)
    messages_.warn(fmt::format("{} could not be read, and {} empty; the first is {}",
                               counted(count, "record"), count == 1 ? "is" : "are", first_bad_record_));
  return false;
}

}  // namespace adlda
