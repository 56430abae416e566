#pragma once

#include "base/aligned.h"
#include "base/ids.h"

namespace adlda {

enum class UserId : std::uint32_t {};
/// The number that stands for a post's or a group's id. It stays the same when the post is replaced or others
/// are removed.
enum class ItemId : std::uint32_t {};
/// The position of a post or group in `Candidates`. It changes when the group does.
enum class CandidateId : std::uint32_t {};
constexpr CandidateId no_candidate{UINT32_MAX};

template <class Id>
concept CountedId =
    std::is_same_v<Id, UserId> || std::is_same_v<Id, ItemId> || std::is_same_v<Id, CandidateId>;

template <CountedId Id>
constexpr std::size_t to_index(Id id) {
  return static_cast<std::size_t>(id);
}
template <CountedId Id>
constexpr Id id_at(std::size_t index) {
  return static_cast<Id>(index);
}
template <CountedId Id>
constexpr Id& operator++(Id& id) {
  return id = id_at<Id>(to_index(id) + 1);
}

/// A vector that only ids of one type can index. Queries visit these at random, so large ones get huge pages.
template <CountedId Id, class T>
class IdVector : public AlignedVector<T> {
 public:
  using std::vector<T, AlignedAllocator<T>>::vector;

  decltype(auto) operator[](Id id) { return AlignedVector<T>::operator[](to_index(id)); }
  decltype(auto) operator[](Id id) const { return AlignedVector<T>::operator[](to_index(id)); }
  /// The id that the next element would get, which is where a loop over the ids ends.
  Id end_id() const { return id_at<Id>(this->size()); }
};

}  // namespace adlda
