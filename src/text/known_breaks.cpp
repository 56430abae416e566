#include "text/known_breaks.h"

#include "base/unicode.h"
#include "text/word_breaker.h"

namespace adlda {
namespace {

constexpr std::size_t ideograph_bytes = 3;
constexpr std::size_t max_known_bytes = 64 * ideograph_bytes;

bool is_plain_ideograph(char32_t code) { return code >= 0x4E00 && code <= 0x9FA5; }

/// Whether ICU always ends a run of ideographs at this character. Kana and combining marks continue one.
bool bounds_run(char32_t code) {
  return code < 0x80 || (code >= 0x2010 && code <= 0x2027) || code == U'、' || code == U'。' ||
         (code >= U'〈' && code <= U'】');
}

}  // namespace

void KnownBreaks::add(std::string_view run, std::span<const std::string_view> pieces) {
  if (run.size() > max_known_bytes || to_index(runs_.add(run)) < ends_.size()) return;
  std::uint64_t& ends = ends_.emplace_back();
  std::size_t end = 0;
  for (const std::string_view piece : pieces)
    ends |= std::uint64_t{1} << ((end += piece.size()) / ideograph_bytes - 1);
}

void KnownBreaks::append_words(std::string_view text, WordBreaker& breaker,
                               std::vector<std::string_view>& words) const {
  std::size_t done = 0;
  const auto break_up_to = [&](std::size_t end) {
    const std::string_view between = text.substr(done, end - done);
    if (has_letter(between)) breaker.append_words(between, words);
  };
  std::size_t start = 0;
  bool is_bounded = true;
  for (std::size_t at = 0; at <= text.size();) {
    const Character next = at < text.size() ? first_character(text.substr(at)) : Character{0, 1};
    if (!is_plain_ideograph(next.code)) {
      const auto known = at > start && is_bounded && bounds_run(next.code)
                             ? runs_.find(text.substr(start, at - start))
                             : std::nullopt;
      if (known) {
        break_up_to(start);
        done = start;
        for (std::uint64_t ends = ends_[to_index(*known)]; ends != 0; ends &= ends - 1) {
          const std::size_t end = start + ideograph_bytes * (std::countr_zero(ends) + 1);
          words.push_back(text.substr(done, end - done));
          done = end;
        }
      }
      start = at + next.size;
      is_bounded = bounds_run(next.code);
    }
    at += next.size;
  }
  break_up_to(text.size());
}

}  // namespace adlda
