#include "cli/console.h"

#include <cstdio>
#include <utility>

#include "io/file.h"
#include "options/option.h"

namespace adlda {

void Console::say(const std::string& text) {
  if (speaks_)
    std::fputs(
        ((std::exchange(status_shown_, false) ? "\r\033[K" : "") + spell_options(text, as_flag)).c_str(),
        stderr);
}

void Console::note(const std::string& text) { say(text + '\n'); }
void Console::warn(const std::string& text) { say(program_ + ": warning: " + text + '\n'); }
void Console::error(const std::string& text) { say(program_ + ": " + text + '\n'); }

void Console::status(const std::string& text) {
  say(text);
  status_shown_ = true;
}

void Console::result(std::string_view text) {
  say("");
  if (speaks_) File::standard_output().write(text);
}

void Console::summary(std::string_view text) {
  say("");
  if (!speaks_) return;
  std::fwrite(text.data(), 1, text.size(), stdout);
  std::fflush(stdout);
}

}  // namespace adlda
