// The formats and buffers are those of https://arrow.apache.org/docs/format/CDataInterface.html and
// Columnar.html.
#include "records/formats/arrow_cells.h"

#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <span>

#include "base/bytes.h"
#include "base/strings.h"
#include "records/time_zones.h"

namespace adlda {
namespace {

template <class T>
T value_at(const ArrowArray& array, std::int64_t row) {
  return load_fixed<T>(static_cast<const char*>(array.buffers[1]) + (array.offset + row) * sizeof(T));
}

bool bit_at(const void* bits, std::int64_t index) {
  return (static_cast<const std::uint8_t*>(bits)[index / 8] >> (index % 8) & 1) != 0;
}

std::optional<std::int64_t> integer_at(char format, const ArrowArray& array, std::int64_t row) {
  // clang-format off
  switch (format) {
    case 'c': return value_at<std::int8_t>(array, row);
    case 'C': return value_at<std::uint8_t>(array, row);
    case 's': return value_at<std::int16_t>(array, row);
    case 'S': return value_at<std::uint16_t>(array, row);
    case 'i': return value_at<std::int32_t>(array, row);
    case 'I': return value_at<std::uint32_t>(array, row);
    case 'l': case 'L': return value_at<std::int64_t>(array, row);
    default: return std::nullopt;
  }
  // clang-format on
}

/// Where a string's bytes or a list's items begin and end. A capital in the format means 64-bit offsets.
std::pair<std::int64_t, std::int64_t> range_at(char format, const ArrowArray& array, std::int64_t row) {
  const char width = format >= 'a' ? 'i' : 'l';
  return {integer_at(width, array, row).value_or(0), integer_at(width, array, row + 1).value_or(0)};
}

/// A view holds a short string itself, and says of a longer one where it lies in the further buffers.
void append_view(const ArrowArray& array, std::int64_t row, std::string& text) {
  struct View {
    std::int32_t size, prefix, buffer, start;
  };
  const auto view = value_at<View>(array, row);
  const auto size = static_cast<std::size_t>(view.size);
  text.append(size <= sizeof(View) - sizeof(view.size)
                  ? reinterpret_cast<const char*>(&view) + sizeof(view.size)
                  : static_cast<const char*>(array.buffers[2 + view.buffer]) + view.start,
              size);
}

void append_fixed_bytes(std::size_t size, const ArrowArray& array, std::int64_t row, std::string& text) {
  constexpr std::size_t uuid_size = 16;
  const std::span bytes(static_cast<const std::uint8_t*>(array.buffers[1]) + (array.offset + row) * size,
                        size);
  if (size != uuid_size) {
    text.append(bytes.begin(), bytes.end());
    return;
  }
  const auto part = [&](std::size_t start, std::size_t count) {
    return fmt::join(bytes.subspan(start, count), "");
  };
  text += fmt::format("{:02x}-{:02x}-{:02x}-{:02x}-{:02x}", part(0, 4), part(4, 2), part(6, 2), part(8, 2),
                      part(10, 6));
}

/// `parameters` are the precision, the scale and perhaps the bits, between commas.
bool append_decimal(std::string_view parameters, const ArrowArray& array, std::int64_t row,
                    std::string& text) {
  parameters.remove_prefix(parameters.find(',') + 1);
  const std::size_t comma = parameters.find(',');
  const auto scale = parse_number<std::size_t>(parameters.substr(0, comma));
  const std::string_view bits = comma == std::string_view::npos ? "128" : parameters.substr(comma + 1);
  if (!scale || *scale > 38 || bits == "256") return false;
  std::string digits = bits == "128"
                           ? fmt::format("{}", value_at<__int128_t>(array, row))
                           : fmt::to_string(integer_at(bits == "32" ? 'i' : 'l', array, row).value_or(0));
  const std::size_t sign = digits.starts_with('-') ? 1 : 0;
  if (digits.size() - sign <= *scale) digits.insert(sign, *scale + 1 + sign - digits.size(), '0');
  const std::size_t point = digits.size() - *scale;
  text += digits.substr(0, point);
  if (digits.find_first_not_of('0', point) != std::string::npos) (text += '.') += digits.substr(point);
  return true;
}

/// Dates are `tdD` and `tdm`. A timestamp is `ts`, its unit, a colon and any zone.
bool append_time(std::string_view format, const ArrowArray& array, std::int64_t row, std::string& text) {
  if (!format.starts_with("td") && !format.starts_with("ts")) return false;
  const absl::Duration unit = format[2] == 'D'   ? absl::Hours(24)
                              : format[2] == 's' ? absl::Seconds(1)
                              : format[2] == 'm' ? absl::Milliseconds(1)
                              : format[2] == 'u' ? absl::Microseconds(1)
                                                 : absl::Nanoseconds(1);
  const absl::Time time =
      absl::UnixEpoch() + unit * integer_at(format[2] == 'D' ? 'i' : 'l', array, row).value_or(0);
  const std::string zone(format.substr(std::min<std::size_t>(format.size(), 4)));
  text += absl::FormatTime(format[1] == 'd' ? "%Y-%m-%d"
                           : zone.empty()   ? "%Y-%m-%d %H:%M:%E*S"
                                            : "%Y-%m-%d %H:%M:%E*S%Ez",
                           time, zone_named(zone));
  return true;
}

bool append_single(const ArrowSchema& type, const ArrowArray& array, std::int64_t row, std::string& text) {
  const std::string_view format = type.format;
  if (format == "n" || is_null_at(array, row)) return true;
  if (type.dictionary != nullptr) {
    const std::int64_t index = integer_at(format[0], array, row).value_or(-1);
    return index >= 0 && index < array.dictionary->length &&
           append_single(*type.dictionary, *array.dictionary, index, text);
  }
  if (format == "u" || format == "U" || format == "z" || format == "Z") {
    const auto [start, end] = range_at(format[0], array, row);
    if (end > start)
      text.append(static_cast<const char*>(array.buffers[2]) + start, static_cast<std::size_t>(end - start));
  } else if (format == "vu" || format == "vz") {
    append_view(array, row, text);
  } else if (format == "L") {
    text += fmt::to_string(value_at<std::uint64_t>(array, row));
  } else if (const std::optional<std::int64_t> integer = integer_at(format[0], array, row)) {
    text += fmt::to_string(*integer);
  } else if (format == "f" || format == "g") {
    const double real = format == "f" ? value_at<float>(array, row) : value_at<double>(array, row);
    if (!std::isnan(real)) text += fmt::to_string(real);
  } else if (format == "b") {
    text += bit_at(array.buffers[1], array.offset + row) ? "true" : "false";
  } else if (format.starts_with("w:")) {
    append_fixed_bytes(parse_number<std::size_t>(format.substr(2)).value_or(0), array, row, text);
  } else {
    return format.starts_with("d:") ? append_decimal(format.substr(2), array, row, text)
                                    : append_time(format, array, row, text);
  }
  return true;
}

}  // namespace

bool is_null_at(const ArrowArray& array, std::int64_t row) {
  return array.null_count != 0 && array.n_buffers > 0 && array.buffers[0] != nullptr &&
         !bit_at(array.buffers[0], array.offset + row);
}

bool append_cell(const ArrowSchema& type, const ArrowArray& array, std::int64_t row, bool has_json_lists,
                 std::string& text) {
  const std::string_view format = type.format;
  const bool has_fixed_size = format.starts_with("+w:");
  if (format != "+l" && format != "+L" && !has_fixed_size) return append_single(type, array, row, text);
  if (is_null_at(array, row)) return true;
  const std::int64_t size = has_fixed_size ? parse_number<std::int64_t>(format.substr(3)).value_or(0) : 0;
  const auto [start, end] = has_fixed_size
                                ? std::pair((array.offset + row) * size, (array.offset + row + 1) * size)
                                : range_at(format[1], array, row);
  std::vector<std::string> quoted;
  for (std::int64_t item = start; item < end; ++item) {
    if (!append_single(*type.children[0], *array.children[0], item,
                       has_json_lists ? quoted.emplace_back() : text))
      return false;
    if (!has_json_lists) text += ' ';
  }
  std::ranges::transform(quoted, quoted.begin(), json_string);
  if (has_json_lists) text += fmt::format("[{}]", fmt::join(quoted, ","));
  return true;
}

}  // namespace adlda
