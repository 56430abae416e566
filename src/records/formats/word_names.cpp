#include "records/formats/word_names.h"

#include "base/strings.h"
#include "base/white_space.h"

namespace adlda {

WordNames::WordNames(const Input& input, std::uint64_t first_id)
    : file_(input[opt::vocabulary]), first_id_(first_id) {
  if (file_.empty()) return;
  LineReader lines(file_, *input.guard, input[opt::encoding]);
  while (const auto line = lines.next()) {
    const std::string_view text = trim(*line);
    if (text.empty()) continue;
    const std::size_t tab = text.find('\t');
    if (tab == std::string_view::npos && !is_dictionary_) {
      words_[lines.place().line - 1] = text;
      continue;
    }
    const std::size_t last_tab = text.rfind('\t');
    const auto id = parse_number<std::uint64_t>(text.substr(0, tab));
    if (!is_dictionary_ && lines.place().line == 2) words_.clear();  // That was the number of documents.
    if (!id || last_tab <= tab + 1 || last_tab == std::string_view::npos ||
        (!is_dictionary_ && !words_.empty())) {
      lines.fail("the line fits neither a list of words nor a gensim dictionary",
                 "write one word a line, or `id TAB word TAB frequency` on every line");
    }
    is_dictionary_ = true;
    if (!words_.emplace(*id, text.substr(tab + 1, last_tab - tab - 1)).second) {
      lines.fail(fmt::format("the id {} is listed twice", *id), "keep one of the lines");
    }
  }
}

void WordNames::check_size(std::uint64_t announced, const LineReader& corpus) const {
  if (is_dictionary_ || words_.size() != announced + 1) return;
  corpus.fail(fmt::format("the header announces {} words, and {} has one more", announced, file_),
              "remove its title line, or correct the header");
}

std::string_view WordNames::word(std::uint64_t id, const LineReader& corpus) {
  if (file_.empty()) return digits_ = std::to_string(id);
  const auto found = words_.find(id - first_id_);
  if (found == words_.end()) {
    corpus.fail(fmt::format("word id {} is not in {}, which has {} words", id, file_, words_.size()),
                fmt::format("give the {} that belongs to this corpus", opt::vocabulary));
  }
  return found->second;
}

}  // namespace adlda
