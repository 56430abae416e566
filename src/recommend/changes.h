#pragma once

#include "recommend/clicks/clicks.h"

namespace adlda {

/// Clicks in the order of their arrival. Their user and item ids are positions in the batch's own lists.
struct ClickBatch {
  /// Both ids must have been normalized by `plain_id`.
  void add(std::string_view user, std::string_view item, ClickTime time, std::uint32_t order = 0) {
    clicks.push_back(
        {id_at<UserId>(to_index(users.add(user))), id_at<ItemId>(to_index(items.add(item))), time, order});
  }
  std::string_view user_of(const NumberedClick& click) const { return users[word_at(to_index(click.user))]; }
  std::string_view item_of(const NumberedClick& click) const { return items[word_at(to_index(click.item))]; }

  Vocabulary users;
  Vocabulary items;
  std::vector<NumberedClick> clicks;

  friend auto fields_of(ClickBatch& batch) {
    auto& [all_users, all_items, all_clicks] = batch;
    return std::tie(all_users, all_items, all_clicks);
  }
};

/// What happens to a Recommender in one step. The removals come first, and concern only what it had before.
struct Changes {
  struct RemovedPost {
    Digest item;
    std::uint64_t record;
  };

  std::vector<RemovedPost> removed_posts{};
  std::vector<Digest> unclicked_items{};  // They lose all their clicks.
  ClickTime clicks_before = 0;            // Clicks with an earlier time are removed.
  std::vector<PackedPosts> posts{};
  ClickBatch clicks{};

  friend auto fields_of(Changes& changes) {
    auto& [removed, unclicked, before, new_posts, new_clicks] = changes;
    return std::tie(removed, unclicked, before, new_posts, new_clicks);
  }
};

}  // namespace adlda
