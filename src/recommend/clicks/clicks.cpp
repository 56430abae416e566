#include "recommend/clicks/clicks.h"

#include <numeric>

#include "recommend/top_matches.h"

namespace adlda {
namespace {

/// A click that is more than this many half-lives old adds too little to change the ranking.
constexpr double max_click_halvings = 20;
/// This floor keeps every clicked item more popular than an item without clicks.
constexpr double min_click_popularity = 1e-6;

template <class Id, class Order>
void insert_link(std::vector<Clicks::Link<Id>>& links, Clicks::Link<Id> link, Order order) {
  const bool is_latest = links.empty() || order(links.back()) <= order(link);
  links.insert(is_latest ? links.end() : std::ranges::upper_bound(links, order(link), {}, order), link);
}

template <class Id>
void erase_link(std::vector<Clicks::Link<Id>>& links, Clicks::Link<Id> link) {
  links.erase(std::ranges::find(std::ranges::lower_bound(links, link.time, {}, &Clicks::Link<Id>::time),
                                links.end(), link.other, &Clicks::Link<Id>::other));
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

std::optional<ClickTime> Clicks::time_of(UserId user, ItemId item) const {
  const auto search = []<class Id>(Links<Id> links, Id other) {
    const auto same = std::ranges::find(links, other, &Link<Id>::other);
    return same != links.end() ? std::optional(same->time) : std::nullopt;
  };
  // The shorter list is searched, since that of a crawler or of a popular item can be very long.
  return of_user(user).size() <= of_item(item).size() ? search(of_user(user), item)
                                                      : search(of_item(item), user);
}

void Clicks::add(std::vector<NumberedClick> clicks) {
  std::ranges::stable_sort(clicks, {},
                           [](const NumberedClick& click) { return std::pair(click.time, click.user); });
  for (const auto [user, item, time] : clicks) {
    of_user_.resize(std::max(of_user_.size(), to_index(user) + 1));
    of_item_.resize(std::max(of_item_.size(), to_index(item) + 1));
    if (const std::optional<ClickTime> before = time_of(user, item)) {
      if (*before >= time) continue;
      erase_link(of_user_[user], {item, *before});
      erase_link(of_item_[item], {user, *before});
      --size_;
    }
    insert_link(of_user_[user], {item, time}, [](auto link) { return link.time; });
    insert_link(of_item_[item], {user, time}, [](auto link) { return std::pair(link.time, link.other); });
    changed_.push_back(item);
    ++size_;
  }
}

void Clicks::remove(ItemId item) {
  if (item >= of_item_.end_id()) return;
  size_ -= of_item_[item].size();
  for (const auto link : std::exchange(of_item_[item], {}))
    erase_link(of_user_[link.other], {item, link.time});
  changed_.push_back(item);
}

void Clicks::remove_if(const std::function<bool(const NumberedClick&)>& should_remove) {
  for (UserId user{}; user < of_user_.end_id(); ++user)
    size_ -= std::erase_if(of_user_[user], [&](auto link) {
      return should_remove({user, link.other, link.time});
    });
  for (ItemId item{}; item < of_item_.end_id(); ++item) {
    if (std::erase_if(of_item_[item], [&](auto link) {
          return should_remove({link.other, item, link.time});
        }) > 0)
      changed_.push_back(item);
  }
}

std::vector<UserId> Clicks::drop_idle_users() {
  std::vector<UserId> kept;
  IdVector<UserId, UserId> numbers;
  for (UserId user{}; user < of_user_.end_id(); ++user) {
    numbers.push_back(id_at<UserId>(kept.size()));
    if (!of_user_[user].empty()) kept.push_back(user);
  }
  std::erase_if(of_user_, [](const auto& links) { return links.empty(); });
  for (auto& links : of_item_) {
    for (auto& link : links) link.other = numbers[link.other];
  }
  return kept;
}

void Clicks::refresh(double half_life) {
  log_popularities_.resize(of_item_.size());
  // If the half-life or many items have changed, the ranking is rebuilt, since building a tree from sorted
  // values is much faster than inserting them one by one.
  if (std::exchange(half_life_, half_life) != half_life || changed_.size() > ranking_.size() / 4) {
    std::vector<std::pair<double, ItemId>> all;
    for (ItemId item{}; item < of_item_.end_id(); ++item) {
      if (!of_item_[item].empty())
        all.emplace_back(log_popularities_[item] = log_popularity(of_item_[item], half_life), item);
    }
    std::ranges::sort(all, std::greater{});
    ranking_ = Ranking(all.begin(), all.end());
    changed_ = {};
  }
  std::ranges::sort(changed_);
  changed_.erase(std::unique(changed_.begin(), changed_.end()), changed_.end());
  for (const ItemId item : std::exchange(changed_, {})) {
    ranking_.erase({log_popularities_[item], item});
    if (!of_item_[item].empty())
      ranking_.emplace(log_popularities_[item] = log_popularity(of_item_[item], half_life), item);
  }
}

std::vector<ItemId> Clicks::most_popular(double half_life, std::size_t count) const {
  TopMatches<ItemId> best(count);
  for (ItemId item{}; item < of_item_.end_id(); ++item) {
    if (of_item_[item].empty()) continue;
    if (const Scored<ItemId> scored{item, log_popularity(of_item_[item], half_life)}; best.wants(scored))
      best.add(scored);
  }
  return best.sorted_ids();
}

double Clicks::popularity(ItemId item) const {
  return of_item(item).empty()
             ? 0
             : std::max(min_click_popularity, std::exp2(log_popularities_[item] - ranking_.begin()->first));
}

ClickTime Clicks::present() const {
  if (ranking_.empty()) return 0;
  const Links<UserId> clicks = of_item_[ranking_.begin()->second];
  return clicks[clicks.size() - std::min<std::size_t>(clicks.size(), 2)].time;
}

void Clicks::write(std::size_t num_users, const std::function<ItemId(ItemId)>& number_of,
                   const std::function<void(Bytes& frame)>& write_if_full, Bytes& frame) const {
  for (UserId user{}; to_index(user) < num_users; ++user) {
    std::vector<Link<ItemId>> links(of_user(user).begin(), of_user(user).end());
    for (auto& link : links) link.other = number_of(link.other);
    put_array(frame, links);
    write_if_full(frame);
  }
}

void Clicks::read(std::size_t num_users, std::size_t num_items, const std::function<ByteReader&()>& in) {
  std::vector<NumberedClick> clicks;
  for (UserId user{}; to_index(user) < num_users; ++user) {
    for (const auto link : in().array<Link<ItemId>>()) {
      if (to_index(link.other) >= num_items) throw MalformedBytes();
      clicks.push_back({user, link.other, link.time});
    }
  }
  add(std::move(clicks));
}

}  // namespace adlda
