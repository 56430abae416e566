#include "recommend/clicks/clicks.h"

#include <numeric>

namespace adlda {
namespace {

/// A click that is more than this many half-lives old adds too little to change the ranking.
constexpr double max_click_halvings = 20;
/// This floor keeps every clicked item more popular than an item without clicks.
constexpr double min_click_popularity = 1e-6;

constexpr ItemId no_item{UINT32_MAX};

constexpr auto is_earlier_link = [](const auto& a, const auto& b) { return a.place() < b.place(); };

/// Puts the links from `first_new` on into their places. Only the links that are later than those are
/// touched, which in a live log are few.
template <class Id>
void merge_new_links(std::vector<Clicks::Link<Id>>& links, std::size_t first_new) {
  const auto middle = links.begin() + static_cast<std::ptrdiff_t>(first_new);
  if (middle == links.end()) return;
  std::sort(middle, links.end(), is_earlier_link);
  std::inplace_merge(std::upper_bound(links.begin(), middle, *middle, is_earlier_link), middle, links.end(),
                     is_earlier_link);
}

/// Sorts the clicks by one of their ids, and calls `visit` with those of each value. Many are sorted by
/// counting.
template <class Id, class Visit>
void for_each_run(std::vector<NumberedClick>& clicks, Id NumberedClick::*id, std::size_t num_ids,
                  Visit visit) {
  if (clicks.size() < num_ids / 16) {
    std::ranges::sort(clicks, {}, id);
  } else {
    std::vector<std::size_t> starts(num_ids + 1);
    for (const NumberedClick& click : clicks) ++starts[to_index(click.*id) + 1];
    std::partial_sum(starts.begin(), starts.end(), starts.begin());
    std::vector<NumberedClick> sorted(clicks.size());
    for (const NumberedClick& click : clicks) sorted[starts[to_index(click.*id)]++] = click;
    clicks = std::move(sorted);
  }
  for (auto first = clicks.begin(); first != clicks.end();) {
    const auto end =
        std::find_if(first, clicks.end(), [&](const auto& click) { return click.*id != (*first).*id; });
    visit(std::span(first, end));
    first = end;
  }
}

// Returns log2 of the sum of 2^(time / half_life) over an item's clicks. This orders the items as their
// decayed click counts would, without depending on the present time. The latest click is given the time of
// the one before it, and an item with a single click ranks below all items with more. Thus neither one person
// nor one mistyped date can make an item popular.
double log_popularity(Clicks::Links<UserId> clicks, double half_life) {
  if (clicks.size() == 1) return -1 / (1.0 + clicks[0].time);
  const double latest = clicks[clicks.size() - 2].time;
  if (std::isinf(half_life) || latest == 0) return std::log2(clicks.size());
  double sum = 1;
  for (auto link = clicks.rbegin() + 1; link != clicks.rend(); ++link) {
    const double halvings = (latest - link->time) / half_life;
    if (halvings > max_click_halvings) break;
    sum += std::exp2(-halvings);
  }
  return latest / half_life + std::log2(sum);
}

}  // namespace

void Clicks::add_to_user(std::span<NumberedClick> clicks, std::vector<NumberedClick>& replaced) {
  const UserId user = clicks[0].user;
  std::vector<Link<ItemId>>& links = of_user_[user];
  std::vector<bool> is_stale(clicks.size());
  std::erase_if(links, [&](const Link<ItemId>& link) {
    const auto same = std::ranges::lower_bound(clicks, link.other, {}, &NumberedClick::item);
    if (same == clicks.end() || same->item != link.other) return false;
    const bool is_replaced = same->time > link.time;
    if (is_replaced) replaced.push_back({user, link.other, link.time, link.order});
    is_stale[static_cast<std::size_t>(same - clicks.begin())] = !is_replaced;
    return is_replaced;
  });
  const std::size_t first_new = links.size();
  if (links.empty()) links.reserve(clicks.size());
  for (std::size_t at = 0; at < clicks.size(); ++at) {
    if (is_stale[at]) {
      clicks[at].item = no_item;
    } else {
      links.push_back({clicks[at].item, clicks[at].time, clicks[at].order});
    }
  }
  merge_new_links(links, first_new);
}

// Each list that changes is passed over once, so a crawler's clicks, or those on one popular item, take no
// more time than any others.
void Clicks::add(std::vector<NumberedClick> clicks) {
  for (const NumberedClick& click : clicks) {
    of_user_.resize(std::max(of_user_.size(), to_index(click.user) + 1));
    of_item_.resize(std::max(of_item_.size(), to_index(click.item) + 1));
  }
  std::vector<NumberedClick> replaced;
  for_each_run(clicks, &NumberedClick::user, num_users(), [&](std::span<NumberedClick> run) {
    std::ranges::sort(run, [](const NumberedClick& a, const NumberedClick& b) {
      return std::tie(a.item, b.time, a.order) < std::tie(b.item, a.time, b.order);
    });
    const auto end =
        std::unique(run.begin(), run.end(), [](const auto& a, const auto& b) { return a.item == b.item; });
    for (NumberedClick& repeat : std::span(end, run.end())) repeat.item = no_item;
    add_to_user({run.begin(), end}, replaced);
  });
  std::erase_if(clicks, [](const NumberedClick& click) { return click.item == no_item; });
  size_ += clicks.size() - replaced.size();

  for_each_run(replaced, &NumberedClick::item, num_items(), [&](std::span<NumberedClick> run) {
    std::ranges::sort(run, {}, &NumberedClick::user);
    std::erase_if(of_item_[run[0].item], [&](const Link<UserId>& link) {
      return std::ranges::binary_search(run, link.other, {}, &NumberedClick::user);
    });
  });
  for_each_run(clicks, &NumberedClick::item, num_items(), [&](std::span<NumberedClick> run) {
    std::vector<Link<UserId>>& links = of_item_[run[0].item];
    const std::size_t first_new = links.size();
    if (links.empty()) links.reserve(run.size());
    for (const NumberedClick& click : run) links.push_back({click.user, click.time, click.order});
    merge_new_links(links, first_new);
    changed_.push_back(run[0].item);
  });
}

std::vector<NumberedClick> Clicks::take(std::span<const ItemId> items) {
  std::vector<NumberedClick> taken;
  for (const ItemId item : items) {
    if (of_item(item).empty()) continue;
    for (const auto link : std::exchange(of_item_[item], {}))
      taken.push_back({link.other, item, link.time, link.order});
    changed_.push_back(item);
  }
  for_each_run(taken, &NumberedClick::user, num_users(), [&](std::span<NumberedClick> run) {
    std::erase_if(of_user_[run[0].user], [&](auto link) { return of_item_[link.other].empty(); });
  });
  size_ -= taken.size();
  return taken;
}

void Clicks::remove_if(const std::function<bool(const NumberedClick&)>& should_remove) {
  for (UserId user{}; user < of_user_.end_id(); ++user)
    size_ -= std::erase_if(of_user_[user], [&](auto link) {
      return should_remove({user, link.other, link.time, link.order});
    });
  for (ItemId item{}; item < of_item_.end_id(); ++item) {
    if (std::erase_if(of_item_[item], [&](auto link) {
          return should_remove({link.other, item, link.time, link.order});
        }) > 0)
      changed_.push_back(item);
  }
}

void Clicks::remove_from(ClickTime time) {
  const auto cut = [&](auto& links) {
    const std::size_t before = links.size();
    while (!links.empty() && links.back().time >= time) links.pop_back();
    return before - links.size();
  };
  for (auto& links : of_user_) size_ -= cut(links);
  for (ItemId item{}; item < of_item_.end_id(); ++item) {
    if (cut(of_item_[item]) > 0) changed_.push_back(item);
  }
}

void Clicks::refresh(double half_life) {
  popularities_.resize(of_item_.size());
  const auto measure = [&](ItemId item) {
    return popularities_[item] = {log_popularity(of_item_[item], half_life), of_item_[item].back().order,
                                  item};
  };
  // If the half-life or many items have changed, the ranking is rebuilt, since building a tree from sorted
  // values is much faster than inserting them one by one.
  if (std::exchange(half_life_, half_life) != half_life || changed_.size() > ranking_.size() / 4) {
    std::vector<Popularity> all;
    for (ItemId item{}; item < of_item_.end_id(); ++item) {
      if (!of_item_[item].empty()) all.push_back(measure(item));
    }
    std::ranges::sort(all, std::greater{});
    ranking_ = Ranking(all.begin(), all.end());
    changed_ = {};
  }
  std::ranges::sort(changed_);
  changed_.erase(std::unique(changed_.begin(), changed_.end()), changed_.end());
  for (const ItemId item : std::exchange(changed_, {})) {
    if (popularities_[item].item == item) ranking_.erase(popularities_[item]);
    if (!of_item_[item].empty()) ranking_.insert(measure(item));
  }
}

double Clicks::popularity(ItemId item) const {
  return of_item(item).empty()
             ? 0
             : std::max(min_click_popularity,
                        std::exp2(popularities_[item].logarithm - ranking_.begin()->logarithm));
}

ClickTime Clicks::present() const {
  if (ranking_.empty()) return 0;
  const Links<UserId> clicks = of_item_[ranking_.begin()->item];
  return clicks[clicks.size() - std::min<std::size_t>(clicks.size(), 2)].time;
}

}  // namespace adlda
