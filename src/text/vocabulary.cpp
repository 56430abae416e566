#include "text/vocabulary.h"

#include <utility>

#include "base/hash.h"

namespace adlda {

std::size_t Vocabulary::slot_of(std::string_view word, std::uint32_t hash) const {
  const std::size_t mask = slots_.size() - 1;
  for (std::size_t at = hash & mask;; at = (at + 1) & mask) {
    const Slot slot = slots_[at];
    if (slot.id == vacant || (slot.hash == hash && (*this)[WordId{slot.id}] == word)) return at;
  }
}

std::optional<WordId> Vocabulary::find(std::string_view word) const {
  const Slot slot = slots_[slot_of(word, static_cast<std::uint32_t>(hash_bytes(word)))];
  if (slot.id == vacant) return std::nullopt;
  return WordId{slot.id};
}

WordId Vocabulary::add(std::string_view word) {
  const auto hash = static_cast<std::uint32_t>(hash_bytes(word));
  Slot& slot = slots_[slot_of(word, hash)];
  if (slot.id != vacant) return WordId{slot.id};
  slot = {hash, static_cast<std::uint32_t>(size())};
  letters_.append(word);
  starts_.push_back(letters_.size());
  if (2 * size() > slots_.size()) grow();
  return word_at(size() - 1);
}

void Vocabulary::grow() {
  const std::vector<Slot> earlier = std::exchange(slots_, std::vector<Slot>(2 * slots_.size()));
  const std::size_t mask = slots_.size() - 1;
  for (const Slot slot : earlier) {
    if (slot.id == vacant) continue;
    std::size_t at = slot.hash & mask;
    while (slots_[at].id != vacant) at = (at + 1) & mask;
    slots_[at] = slot;
  }
}

void Vocabulary::write(Bytes& out) const {
  put_varint(out, size());
  for (std::size_t word = 0; word < size(); ++word) put_string(out, (*this)[word_at(word)]);
}

Vocabulary Vocabulary::read(ByteReader& in) {
  Vocabulary vocabulary;
  const std::size_t size = in.count();
  for (std::size_t word = 0; word < size; ++word) {
    if (vocabulary.add(in.string()) != word_at(word)) throw MalformedBytes();
  }
  return vocabulary;
}

}  // namespace adlda
