#include <unicode/errorcode.h>
#include <unicode/translit.h>
#include <unicode/ucnv.h>
#include <unicode/uset.h>
#include <unicode/utf8.h>

#include <array>
#include <atomic>
#include <memory>
#include <mutex>
#include <utility>

#include "base/unicode.h"
#include "text/cleaning.h"
#include "text/word_list.h"

namespace adlda {
namespace {

constexpr char32_t first_ideograph = 0x3400;
constexpr char32_t last_ideograph = 0x9FFF;

/// ICU's transliterator is slow to create and to run, so each character's result is cached on first use.
class SimplifiedForms {
 public:
  /// A character of GB 2312 is in use in simplified text, and stays: 著名 must not become 着名.
  SimplifiedForms() {
    icu::ErrorCode status;
    const icu::LocalUConverterPointer standard(ucnv_open("GB2312", status));
    const icu::LocalUSetPointer simplified(uset_openEmpty());
    ucnv_getUnicodeSet(standard.getAlias(), simplified.getAlias(), UCNV_ROUNDTRIP_SET, status);
    check_icu(status, "simplify characters");
    for (char32_t code = first_ideograph; code <= last_ideograph; ++code) {
      if (uset_contains(simplified.getAlias(), static_cast<UChar32>(code)) != 0)
        forms_[code - first_ideograph] = code;
    }
  }

  char32_t of(char32_t code) {
    std::atomic<char32_t>& form = forms_[code - first_ideograph];
    if (form == 0) form = transliterated(code);
    return form;
  }

 private:
  char32_t transliterated(char32_t code) {
    const std::scoped_lock lock(mutex_);
    icu::ErrorCode status;
    if (!transliterator_)
      transliterator_.reset(icu::Transliterator::createInstance("Hant-Hans", UTRANS_FORWARD, status));
    check_icu(status, "simplify characters");
    icu::UnicodeString text(static_cast<UChar32>(code));
    transliterator_->transliterate(text);
    return text.length() == 1 && is_common_ideograph(text[0]) ? text[0] : code;
  }

  std::array<std::atomic<char32_t>, last_ideograph - first_ideograph + 1> forms_{};
  std::mutex mutex_;
  std::unique_ptr<icu::Transliterator> transliterator_;
};

/// Each character that both scripts use, followed by its simplified form.
constexpr std::u16string_view paired_forms = u"後后於于著着乾干徵征瞭了藉借夥伙麽么摺折馀余";
/// A filter that lets most characters skip the search of those pairs.
constexpr std::array<bool, 1024> may_be_paired = [] {
  std::array<bool, 1024> table{};
  for (std::size_t at = 0; at < paired_forms.size(); at += 2) table[paired_forms[at] % table.size()] = true;
  return table;
}();

}  // namespace

char32_t simplified(char32_t ideograph) {
  static SimplifiedForms& forms = *new SimplifiedForms;  // Never freed: a thread may still use it at exit.
  return forms.of(ideograph);
}

void simplify(std::string& text) {
  for (std::size_t at = 0; at < text.size();) {
    const Character next = first_character(std::string_view(text).substr(at));
    if (is_common_ideograph(next.code)) {
      const char32_t form = simplified(next.code);
      U8_APPEND_UNSAFE(text, at, form);
    } else {
      at += next.size;
    }
  }
}

void simplify_by_context(std::string& text) {
  constexpr std::size_t reach = 3;
  for_each_chinese_run(text, [&](std::string_view bytes, std::u16string& run) {
    for (std::size_t at = 0; at < run.size(); ++at) {
      if (!may_be_paired[run[at] % may_be_paired.size()] || paired_forms.find(run[at]) % 2 != 0) continue;
      const std::size_t first = at - std::min(at, reach);
      const auto cost = [&] {
        return WordList::packaged().cost_of(run.substr(first, at - first + 1 + reach));
      };
      const float as_written = cost();
      const char16_t written = std::exchange(run[at], paired_forms[paired_forms.find(run[at]) + 1]);
      if (cost() >= as_written) run[at] = written;
      std::size_t place = static_cast<std::size_t>(bytes.data() - text.data()) + ideograph_bytes * at;
      U8_APPEND_UNSAFE(text, place, run[at]);
    }
  });
}

}  // namespace adlda
