#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "records/input.h"
#include "records/record.h"
#include "records/text_kind.h"

namespace adlda {

/// Inspects a file's first records, and warns if they suggest a different format or tokenizer.
class FormatHints {
 public:
  FormatHints(std::string path, Format format, const Input& input, bool must_be_tokens, Messages& messages);

  void look_at(const Record& record);
  /// Emits the warnings. Later calls do nothing.
  void conclude();
  bool has_concluded() const { return concluded_; }

 private:
  void look_at_text(std::string_view text);
  void look_at_first_line(std::string_view line);
  void suggest(std::string_view looks, std::string_view format);

  std::string path_;
  bool read_as_tokens_;
  std::string text_column_;
  bool must_be_tokens_;
  Messages& messages_;
  std::vector<std::string_view> fields_;
  bool concluded_ = false;
  std::size_t records_ = 0;
  std::size_t texts_ = 0;
  std::size_t pair_lines_ = 0;
  std::size_t json_lines_ = 0;
  std::size_t vw_lines_ = 0;
  std::size_t ldac_lines_ = 0;
  TextKindVote vote_;
  std::string rounded_id_;
};

/// The words of `text`, if it is a list of quoted strings as Python, NumPy or JSON writes it.
std::optional<std::vector<std::string>> quoted_words(std::string_view text);

}  // namespace adlda
