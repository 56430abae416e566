#pragma once

#include <fmt/format.h>

#include <algorithm>
#include <functional>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <variant>
#include <vector>

#include "base/errors.h"
#include "base/names.h"

namespace adlda {

class OptionSpec;

/// Options that commands take together, under one heading of the help.
struct OptionGroup {
  std::string_view heading;
  std::vector<const OptionSpec*> options{};
};

using OptionGroups = std::vector<const OptionGroup*>;
std::vector<const OptionSpec*> options_in(const OptionGroups& groups);

/// The numbers from `least` to `most`.
struct Range {
  double least = 0;
  double most = 0;
  bool excludes_least = false;
};

/// How often an option is needed. `--help` leaves out the rare ones.
enum class Use { required, common, rare };

struct Declaration {
  std::string_view id;
  Use use;
  std::string_view value_name;  // What the help shows as its value. A choice shows its names instead.
  std::string_view help;
  Range range{};
};

/// One value of any option. A switch is 0 or 1, and a choice is the index of its name.
using OptionValue = std::variant<std::uint64_t, double, std::string>;

/// An option as a front end sees it, whatever its type.
class OptionSpec : public Declaration {
 public:
  enum class Kind { on_off, whole, real, text, choice };

  /// Throws InputError for a choice or number that is not allowed.
  OptionValue parse(std::string_view text) const;
  /// Throws InputError unless `value` is allowed.
  void check(const OptionValue& value) const;
  /// The allowed values in words, such as "a whole number from 1 to 9".
  std::string allowed() const;
  /// `value` as a user would write it.
  std::string text_of(const OptionValue& value) const;
  /// The option and a value, marked for use in a message. See `spell_options`.
  std::string set_to(std::string_view value) const;

  Kind kind;
  std::vector<std::string_view> choices{};
  bool is_list = false;
  std::optional<OptionValue> default_value{};
};

/// An option whose value is a T: a number, a string, an enum with names, a bool, or a std::optional or
/// std::vector of those. An optional has no fixed default.
template <class T>
class Option : public OptionSpec {
  template <class U>
  struct Element : std::type_identity<U> {};
  template <class U>
  struct Element<std::optional<U>> : std::type_identity<U> {};
  template <class U>
  struct Element<std::vector<U>> : std::type_identity<U> {};

 public:
  using Value = typename Element<T>::type;

  Option(OptionGroup& group, Declaration declaration, std::optional<Value> fallback = {})
      : OptionSpec{declaration, Kind::text} {
    if constexpr (std::is_enum_v<Value>) std::ranges::copy(names_of(Value{}), std::back_inserter(choices));
    kind = std::is_enum_v<Value>             ? Kind::choice
           : std::is_same_v<Value, bool>     ? Kind::on_off
           : std::is_integral_v<Value>       ? Kind::whole
           : std::is_floating_point_v<Value> ? Kind::real
                                             : Kind::text;
    is_list = std::is_same_v<T, std::vector<Value>>;
    if (fallback) default_value = erased(*fallback);
    group.options.push_back(this);
  }

  static OptionValue erased(const Value& value) { return static_cast<Stored>(value); }
  static Value typed(const OptionValue& value) { return static_cast<Value>(std::get<Stored>(value)); }

 private:
  using Stored = std::conditional_t<std::is_integral_v<Value> || std::is_enum_v<Value>, std::uint64_t, Value>;
};

/// The options that a user has given, each within its range.
class Options {
 public:
  bool has(const OptionSpec& option) const { return values_.contains(&option); }

  /// Its value, or else its default.
  template <class T>
  T operator[](const Option<T>& option) const {
    if constexpr (std::is_same_v<T, std::vector<typename Option<T>::Value>>) {
      T list;
      if (has(option)) std::ranges::transform(values_.at(&option), std::back_inserter(list), option.typed);
      return list;
    } else {
      return has(option)            ? option.typed(values_.at(&option)[0])
             : option.default_value ? option.typed(*option.default_value)
                                    : T();
    }
  }

  /// Its value, only if it was given.
  template <class T>
  auto given(const Option<T>& option) const {
    return has(option) ? std::optional(option.typed(values_.at(&option)[0])) : std::nullopt;
  }

  /// `add` and `set` throw InputError for a value that is not allowed. A list ignores a repeated value.
  void add(const OptionSpec& option, OptionValue value);
  template <class T>
  void set(const Option<T>& option, const typename Option<T>::Value& value) {
    add(option, option.erased(value));
  }

  void clear(const OptionSpec& option) { values_.erase(&option); }
  void clear(const OptionGroup& group);

 private:
  std::map<const OptionSpec*, std::vector<OptionValue>> values_;
};

/// How a front end writes an option's id, and the value that goes with it, which may be empty.
using Spelling = std::function<std::string(std::string_view id, std::string_view value)>;

/// Replaces the marked options in one of the library's errors or warnings with a front end's spelling.
std::string spell_options(std::string_view message, const Spelling& spelling);

/// `--id value`, as a command line has it.
std::string as_flag(std::string_view id, std::string_view value = {});

}  // namespace adlda

/// An option in a message is its marked id.
template <class Spec>
struct fmt::formatter<Spec, char, std::enable_if_t<std::is_base_of_v<adlda::OptionSpec, Spec>>>
    : fmt::formatter<std::string> {
  auto format(const adlda::OptionSpec& option, fmt::format_context& context) const {
    return fmt::formatter<std::string>::format(option.set_to({}), context);
  }
};
