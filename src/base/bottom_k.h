#pragma once

#include <cstddef>
#include <iterator>
#include <map>
#include <optional>
#include <variant>

namespace adlda {

/// A bottom-k sample (Bar-Yossef et al., 2002): of all the values that it is given, those with the smallest
/// hashes that fit in its capacity. It depends neither on their order nor on repeats.
template <class Hash, class Value = std::monostate>
class BottomK {
 public:
  struct Entry {
    Value value;
    std::size_t cost;
  };

  explicit BottomK(std::size_t capacity) : capacity_(capacity) {}

  /// Whether `add` would take a value with this hash. Asking first spares making the value.
  bool wants(Hash hash) const {
    return (!least_dropped_ || hash < *least_dropped_) && !entries_.contains(hash);
  }

  /// `cost` is how much of the capacity the value takes.
  void add(Hash hash, Value value = {}, std::size_t cost = 1) {
    if (!wants(hash)) return;
    entries_.emplace(hash, Entry{std::move(value), cost});
    used_ += cost;
    while (used_ > capacity_) {
      const auto last = entries_.extract(std::prev(entries_.end()));
      least_dropped_ = last.key();
      used_ -= last.mapped().cost;
    }
  }

  /// By ascending hash.
  const std::map<Hash, Entry>& entries() const { return entries_; }
  std::map<Hash, Entry> take_entries() && { return std::move(entries_); }
  std::size_t size() const { return entries_.size(); }
  bool is_full() const { return used_ == capacity_; }

 private:
  std::size_t capacity_;
  std::size_t used_ = 0;
  std::map<Hash, Entry> entries_;
  std::optional<Hash> least_dropped_;
};

}  // namespace adlda
