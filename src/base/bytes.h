#pragma once

#include <bit>
#include <cstdint>
#include <cstring>
#include <span>
#include <string>
#include <string_view>
#include <type_traits>
#include <vector>

#include "base/errors.h"

// The encoding of messages between ranks and of stored files.
namespace adlda {

static_assert(std::endian::native == std::endian::little, "stored numbers are little-endian");

using Bytes = std::string;

inline void put_varint(Bytes& out, std::uint64_t value) {
  for (; value >= 0x80; value >>= 7) out.push_back(static_cast<char>(value | 0x80));
  out.push_back(static_cast<char>(value));
}

template <class T>
void put_fixed(Bytes& out, const T& value) {
  static_assert(std::is_trivially_copyable_v<T>);
  out.append(reinterpret_cast<const char*>(&value), sizeof value);
}

template <class T>
T load_fixed(const char* bytes) {
  T value;
  std::memcpy(&value, bytes, sizeof value);
  return value;
}

inline void put_string(Bytes& out, std::string_view text) {
  put_varint(out, text.size());
  out.append(text);
}

template <class Array>
void put_array(Bytes& out, const Array& values) {
  put_varint(out, values.size());
  out.append(reinterpret_cast<const char*>(values.data()), std::span(values).size_bytes());
}

/// Writes a non-negative number exactly. Small integers take one byte.
inline void put_amount(Bytes& out, double amount) {
  if (amount < 0x1p53 && amount == static_cast<double>(static_cast<std::int64_t>(amount))) {
    put_varint(out, static_cast<std::uint64_t>(amount) + 2);
  } else if (amount == static_cast<double>(static_cast<float>(amount))) {
    put_varint(out, 0);
    put_fixed(out, static_cast<float>(amount));
  } else {
    put_varint(out, 1);
    put_fixed(out, amount);
  }
}

class MalformedBytes : public DamagedFile {
 public:
  MalformedBytes() : DamagedFile("stored data is malformed", "use a file that adlda wrote") {}
};

/// Reads what the `put_` functions wrote. It never reads or allocates beyond the bytes that it has.
class ByteReader {
 public:
  explicit ByteReader(std::string_view bytes) : rest_(bytes) {}
  explicit ByteReader(Bytes&&) = delete;  // The reader would outlive the temporary.

  bool done() const { return rest_.empty(); }
  std::string_view rest() const { return rest_; }

  std::string_view take(std::size_t size) {
    if (size > rest_.size()) throw MalformedBytes();
    const std::string_view taken = rest_.substr(0, size);
    rest_.remove_prefix(size);
    return taken;
  }

  std::uint64_t varint() {
    std::uint64_t value = 0;
    for (int shift = 0; shift < 64; shift += 7) {
      const auto byte = fixed<std::uint8_t>();
      value |= std::uint64_t{byte & 0x7FU} << shift;
      if (byte < 0x80) return value;
    }
    throw MalformedBytes();
  }

  std::uint64_t below(std::uint64_t bound) {
    const std::uint64_t value = varint();
    if (value >= bound) throw MalformedBytes();
    return value;
  }

  /// Reads the length of a list. Each item takes at least a byte, which bounds the length.
  std::size_t count() { return below(rest_.size()); }

  template <class T>
  T fixed() {
    return load_fixed<T>(take(sizeof(T)).data());
  }

  std::string_view string() { return take(varint()); }

  template <class T>
  std::vector<T> array() {
    const std::string_view bytes = take(count() * sizeof(T));
    std::vector<T> values(bytes.size() / sizeof(T));
    bytes.copy(reinterpret_cast<char*>(values.data()), bytes.size());
    return values;
  }

  double amount() {
    const std::uint64_t code = varint();
    if (code >= 2) return static_cast<double>(code - 2);
    const double amount = code == 0 ? fixed<float>() : fixed<double>();
    if (!(amount >= 0 && amount < 1e300)) throw MalformedBytes();
    return amount;
  }

 private:
  std::string_view rest_;
};

}  // namespace adlda
