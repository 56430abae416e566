#pragma once

#include <optional>
#include <tuple>

#include "base/bytes.h"

namespace adlda {

// Turns typed values into bytes and back, for messages between ranks and for temporary files. The encoding is
// no stored format, and may change with any build.
//
// It knows numbers, strings, optionals, vectors and pairs. A class encodes itself with `write` and `read`. A
// plain struct needs a function `fields_of`, which ties its fields. That should bind them all by name first,
// so that it stops compiling when the struct gets another.

template <class T>
concept EncodesItself = requires(const T& value, Bytes& out, ByteReader& in) {
  value.write(out);
  { T::read(in) } -> std::same_as<T>;
};

template <class T>
auto fields_of(T& pair) -> decltype(std::tie(pair.first, pair.second)) {
  return std::tie(pair.first, pair.second);
}

template <class T>
void encode(Bytes& out, const T& value) {
  static_assert(!std::is_pointer_v<T> && !std::is_same_v<T, std::string_view>, "a view cannot cross ranks");
  if constexpr (std::is_trivially_copyable_v<T>) {
    put_fixed(out, value);
  } else if constexpr (EncodesItself<T>) {
    value.write(out);
  } else if constexpr (std::is_same_v<T, std::string>) {
    put_string(out, value);
  } else if constexpr (requires { value.has_value(); }) {
    put_fixed(out, value.has_value());
    if (value) encode(out, *value);
  } else if constexpr (requires { value.data(); }) {
    if constexpr (std::is_trivially_copyable_v<typename T::value_type>) {
      put_array(out, value);
    } else {
      put_varint(out, value.size());
      for (const auto& element : value) encode(out, element);
    }
  } else {
    // One `fields_of` serves both directions, and nothing is written through it here.
    std::apply([&](const auto&... field) { (encode(out, field), ...); }, fields_of(const_cast<T&>(value)));
  }
}

template <class T>
T decode(ByteReader& in) {
  if constexpr (std::is_trivially_copyable_v<T>) {
    return in.fixed<T>();
  } else if constexpr (EncodesItself<T>) {
    return T::read(in);
  } else if constexpr (std::is_same_v<T, std::string>) {
    return std::string(in.string());
  } else if constexpr (requires(T value) { value.has_value(); }) {
    return in.fixed<bool>() ? T(decode<typename T::value_type>(in)) : std::nullopt;
  } else if constexpr (requires(T value) { value.data(); }) {
    if constexpr (std::is_trivially_copyable_v<typename T::value_type>) {
      return in.array<typename T::value_type>();
    } else {
      T elements(in.varint());
      for (auto& element : elements) element = decode<typename T::value_type>(in);
      return elements;
    }
  } else {
    T value{};
    std::apply([&]<class... Field>(Field&... field) { ((field = decode<Field>(in)), ...); },
               fields_of(value));
    return value;
  }
}

template <class T>
Bytes encoded(const T& value) {
  Bytes out;
  encode(out, value);
  return out;
}

template <class T>
T decoded_as(std::string_view bytes) {
  ByteReader in(bytes);
  return decode<T>(in);
}

}  // namespace adlda
