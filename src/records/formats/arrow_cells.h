#pragma once

#include <cstdint>
#include <string>

// The two structures of Arrow's C data interface. Its specification has each user declare them, under this
// guard, so that arrays can pass between libraries that do not link each other.
#ifndef ARROW_C_DATA_INTERFACE
#define ARROW_C_DATA_INTERFACE
extern "C" {
struct ArrowSchema {
  const char* format;
  const char* name;
  const char* metadata;
  std::int64_t flags;
  std::int64_t n_children;
  ArrowSchema** children;
  ArrowSchema* dictionary;
  void (*release)(ArrowSchema*);
  void* private_data;
};

struct ArrowArray {
  std::int64_t length;
  std::int64_t null_count;
  std::int64_t offset;
  std::int64_t n_buffers;
  std::int64_t n_children;
  const void** buffers;
  ArrowArray** children;
  ArrowArray* dictionary;
  void (*release)(ArrowArray*);
  void* private_data;
};
}
#endif

namespace adlda {

/// An ArrowSchema or an ArrowArray that is released with this object.
template <class Exported>
struct Released : Exported {
  Released() : Exported{} {}
  Released(const Released&) = delete;
  Released& operator=(const Released&) = delete;
  ~Released() { reset(); }

  void reset() {
    if (this->release != nullptr) this->release(this);
  }
};

bool is_null_at(const ArrowArray& array, std::int64_t row);

/// Appends a value as a text file would have it: nothing for a null, and a space after each item of a list.
/// With `has_json_lists`, a list is written as JSON instead. Returns false for a type that has no such form,
/// as a struct or a map.
bool append_cell(const ArrowSchema& type, const ArrowArray& array, std::int64_t row, bool has_json_lists,
                 std::string& text);

}  // namespace adlda
