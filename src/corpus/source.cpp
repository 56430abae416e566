#include "corpus/source.h"

#include <fmt/format.h>

#include <utility>

#include "base/strings.h"
#include "corpus/decoding.h"
#include "corpus/file_list.h"
#include "corpus/formats/formats.h"
#include "corpus/prepared.h"

namespace adlda {

Source::Source(ReadOptions read, const TextOptions& text, const TextSettings* inherited, Messages& messages)
    : options_(std::move(read)), messages_(messages) {
  check_encoding(options_.encoding);
  options_.paths = list_files(options_, messages);

  std::optional<TextSettings> prepared;
  bool any_prepared = false;
  for (const std::string& path : options_.paths) {
    if (!is_prepared(path)) continue;
    const PreparedReader reader(path);
    if (group_column().empty() && !std::exchange(any_prepared, true))
      options_.group_column = reader.group_column();
    if (ascii_lower(group_column()) != ascii_lower(reader.group_column())) {
      throw InputError(fmt::format("{} was not prepared {}", path,
                                   group_column().empty() ? "without --group-by, as the others were"
                                                          : "with --group-by " + group_column()),
                       "prepare it again in that way");
    }
    if (inherited == nullptr) inherited = &prepared.emplace(reader.settings());
    if (inherited->tokenizer.kind != reader.settings().tokenizer.kind) {
      messages.warn(
          fmt::format("{} was prepared with the tokenizer `{}`, but `{}` is in use here; prepare it again "
                      "if its words do not match",
                      path, name_of(reader.settings().tokenizer.kind), name_of(inherited->tokenizer.kind)));
    }
  }
  settings_ = resolve_text_settings(text, inherited);
}

void Source::open_next() {
  const std::string& path = options_.paths[num_opened_++];
  if (is_prepared(path) || path.ends_with(".corpus")) {
    current_ = std::make_unique<PreparedReader>(path);
    return;
  }
  current_ = open_format(path, options_, messages_);
  hints_.emplace(path, options_, settings_.tokenizer.kind, messages_);
}

bool Source::next(Record& record) {
  while (current_ || num_opened_ < options_.paths.size()) {
    if (!current_) open_next();
    if (current_->next(record)) {
      if (hints_) hints_->look_at(record);
      return true;
    }
    if (hints_) hints_->conclude();
    hints_.reset();
    current_.reset();
  }
  return false;
}

}  // namespace adlda
