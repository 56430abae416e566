#pragma once

#include "adlda/options.h"
#include "base/errors.h"

namespace adlda {

// What every call of the public interface needs.

/// A message of the library, with its options named as `Flags` names them.
std::string spelt_for_caller(std::string_view message);

/// Returns `call()`. An InputError leaves it with its own type, and with its message spelt for the caller.
template <class Call>
auto spelling_errors(Call call) try {
  return call();
} catch (InputError& error) {
  static_cast<std::runtime_error&>(error) = std::runtime_error(spelt_for_caller(error.what()));
  throw;
}

/// The threads to start for so many texts: at most `wanted`, or one for each core, and one for only a few.
std::size_t threads_for_texts(std::size_t num_texts, std::optional<std::size_t> wanted = {});

class Warnings final : public Messages {
 public:
  explicit Warnings(const OnWarning& on_warning) : on_warning_(on_warning) {}
  void warn(const std::string& text) override;

 private:
  const OnWarning& on_warning_;
};

/// `text` with a space for each NUL, which no exported text file could hold in a word. Throws InputError
/// unless it is UTF-8. `name` says which text it is.
std::string checked_text(std::string_view text, std::string_view name);
/// The same for one of many, which are numbered from 1.
std::string checked_document(std::string_view text, std::size_t number);

}  // namespace adlda
