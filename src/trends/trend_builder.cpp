#include "trends/trend_builder.h"

#include <algorithm>
#include <utility>

#include "base/private_data.h"
#include "base/random.h"
#include "base/wire.h"

namespace adlda {

auto fields_of(StoryPost& post) {
  auto& [document, headlines] = post;
  return std::tie(document, headlines);
}

std::string quotation_of(std::string_view text) {
  // Private data is not recognized once it is cut in two, so a longer prefix is masked before the final cut.
  return shortened(without_private(shortened(text, 2 * quoted_bytes)), quoted_bytes);
}

CountedPost TrendBuilder::count(const DatedPost& post, std::vector<Term> terms, const TopicMix& mix) {
  constexpr std::size_t bytes_searched_for_headlines = 3000;
  history_.timeline.add(post.time, mix);
  if (mix.empty()) return {.time = post.time, .hash = post.hash};
  const TopicShare largest = mix.largest();
  const StoryPost story{
      .document = {.share = largest.share,
                   .id = post.id,
                   .text = quotation_of(post.quoted),
                   .terms = std::move(terms)},
      .headlines = headlines_in(without_private(shortened(post.text, bytes_searched_for_headlines)))};
  return {post.time, post.hash, static_cast<std::uint32_t>(largest.topic), encoded(story)};
}

void TrendBuilder::add(const CountedPost& post) {
  const LocalTime day = start_of(Period::day, post.time);
  days_.try_emplace(day, CountedDay{day}).first->second.hashes.add(post.hash);
  if (post.story.empty()) return;
  const auto start = start_of(history_.timeline.period(), post.time).time_since_epoch().count();
  spools_[combine(start, post.topic) % spools_.size()].add([&](Bytes& out) { encode(out, post); });
}

History TrendBuilder::finish(std::uint64_t num_records, const MixPrior& prior, ThreadPool& threads) && {
  history_.timeline.spread_prior(prior);
  history_.records = num_records;
  for (auto& [day, counted] : days_) history_.counted.push_back(std::move(counted));
  constexpr std::size_t max_spools_at_once = 8;
  using PostsByCell = std::map<PeriodTopic, std::vector<Bytes>>;
  while (!spools_.empty()) {
    const std::size_t first = spools_.size() - std::min({spools_.size(), threads.size(), max_spools_at_once});
    std::vector<PostsByCell> by_spool = make_each(threads, spools_.size() - first, [&](std::size_t index) {
      PostsByCell cells;
      std::exchange(spools_[first + index], {}).for_each([&](ByteReader& in) {
        auto post = decode<CountedPost>(in);
        cells[{start_of(history_.timeline.period(), post.time), post.topic}].push_back(std::move(post.story));
      });
      return cells;
    });
    spools_.resize(first);
    std::vector<PostsByCell::value_type*> cells;
    for (PostsByCell& of_spool : by_spool) {
      for (auto& cell : of_spool) {
        if (cell.second.size() > 1) cells.push_back(&cell);
      }
    }
    std::ranges::sort(cells, std::greater(), [](const auto* cell) { return cell->second.size(); });
    auto stories = make_each(threads, cells.size(), [&](std::size_t index) {
      std::vector<StoryPost> posts;
      for (const Bytes& post : std::exchange(cells[index]->second, {}))
        posts.push_back(decoded_as<StoryPost>(post));
      return summarize(posts, model_.lexicon);
    });
    for (std::size_t index = 0; index < cells.size(); ++index)
      history_.stories.emplace(cells[index]->first, std::move(stories[index]));
  }
  return std::move(history_);
}

}  // namespace adlda
