#include "text/vocabulary.h"

#include "base/hash.h"
#include "options/table.h"

namespace adlda {

// Overlapping loads cover a short word without a loop. Together with its length they identify it uniquely.
[[gnu::always_inline]] inline Vocabulary::Key Vocabulary::key_of(std::string_view word) {
  const std::size_t size = word.size();
  if (size > longest_in_key) return {hash_bytes(word), UINT32_MAX};
  const auto four_at = [&](std::size_t at) {
    return std::uint64_t{load_fixed<std::uint32_t>(word.data() + at)};
  };
  Key key{0, static_cast<std::uint32_t>(size)};
  if (size < 4) {
    const auto byte_at = [&](std::size_t at) { return std::uint64_t{static_cast<unsigned char>(word[at])}; };
    if (size > 0) key.head = byte_at(0) | byte_at(size / 2) << 8 | byte_at(size - 1) << 16;
  } else {
    key.head = four_at(0) | four_at(std::min<std::size_t>(4, size - 4)) << 32;
    key.tail |= static_cast<std::uint32_t>(four_at(size - 4)) & ~0xFFU;
  }
  return key;
}

[[gnu::always_inline]] inline std::size_t Vocabulary::slot_of(std::string_view word, Key key) const {
  for (std::size_t at = home_of(key);; at = at + 1 == slots_.size() ? 0 : at + 1) {
    const Slot& slot = slots_[at];
    if (slot.id == vacant) return at;
    if (slot.key.head != key.head || slot.key.tail != key.tail) continue;
    if (word.size() <= longest_in_key || (*this)[WordId{slot.id}] == word) return at;
  }
}

std::uint32_t Vocabulary::id_or_vacant(std::string_view word) const {
  return slots_[slot_of(word, key_of(word))].id;
}

void Vocabulary::prefetch(std::string_view word) const { __builtin_prefetch(&slots_[home_of(key_of(word))]); }

WordId Vocabulary::add(std::string_view word) {
  const Key key = key_of(word);
  Slot& slot = slots_[slot_of(word, key)];
  if (slot.id != vacant) return WordId{slot.id};
  if (size() == max_words)
    throw InputError("there are more distinct words than the limit of 2^29",
                     fmt::format("check {} and {}", opt::format, opt::tokenizer));
  slot = {key, static_cast<std::uint32_t>(size())};
  letters_.append(word);
  starts_.push_back(letters_.size());
  if (2 * size() > slots_.size()) rehash(2 * slots_.size());
  return word_at(size() - 1);
}

void Vocabulary::reserve(std::size_t num_words) {
  if (2 * num_words > slots_.size()) rehash(2 * num_words + num_words / 16);  // Room for a few more.
  starts_.reserve(num_words + 1);
}

void Vocabulary::rehash(std::size_t num_slots) {
  for (const Slot& slot : std::exchange(slots_, AlignedVector<Slot>(num_slots))) {
    if (slot.id != vacant) slots_[slot_of((*this)[WordId{slot.id}], slot.key)] = slot;
  }
}

bool Vocabulary::extend(const Vocabulary& other) {
  const std::size_t before = size();
  for (std::size_t index = 0; index < other.size(); ++index) add(other[word_at(index)]);
  return size() > before;
}

void Vocabulary::write(Bytes& out) const {
  put_varint(out, size());
  for (std::size_t word = 0; word < size(); ++word) put_string(out, (*this)[word_at(word)]);
}

Vocabulary Vocabulary::read(ByteReader& in) {
  Vocabulary vocabulary;
  const std::size_t size = in.count();
  vocabulary.reserve(size);
  constexpr std::size_t lookahead = 8;
  ByteReader ahead = in;
  for (std::size_t word = 0, fetched = 0; word < size; ++word) {
    for (; fetched < std::min(word + lookahead, size); ++fetched) vocabulary.prefetch(ahead.string());
    if (vocabulary.add(in.string()) != word_at(word)) throw MalformedBytes();
  }
  return vocabulary;
}

}  // namespace adlda
