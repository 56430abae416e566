#include "trends/trend_builder.h"

#include "base/hash.h"
#include "base/private_data.h"
#include "base/unicode.h"

namespace adlda {
namespace {

constexpr std::size_t quoted_bytes = 420;
/// Hashtags are looked for in so much of a post.
constexpr std::size_t searched_bytes = 3000;

struct NoteHead {
  LocalTime time;
  std::uint32_t hash;
  std::uint32_t topic;  // The post's largest.
};

StoryPost post_in(ByteReader& in) {
  StoryPost post{{in.fixed<double>(), std::string(in.string()), std::string(in.string()), {}}, {}};
  append_terms(in, post.document.terms);
  while (!in.done()) post.headlines.emplace_back(in.string());
  return post;
}

}  // namespace

std::string quotation_of(const RecordView& record) {
  std::string text = shortened(record.text, 2 * quoted_bytes);
  record.for_each_count([&](std::string_view word, double) {
    if (record.text.empty() && text.size() <= quoted_bytes) text.append(word) += ' ';
  });
  return shortened(without_private(text), quoted_bytes);
}

void TrendBuilder::see(const RecordView& record, std::span<const Term> terms, std::span<const double> shares,
                       Bytes& note) {
  const LocalTime time = record.time().value_or(LocalTime());
  history_.timeline.add(time, shares);
  const auto largest = std::ranges::max_element(shares);
  const std::uint64_t hash = hash_bytes(
      record.text, hash_bytes(record.counted, hash_bytes(record.id, hash_bytes(record.time_bytes))));
  put_fixed(note, NoteHead{time, static_cast<std::uint32_t>(hash),
                           static_cast<std::uint32_t>(largest - shares.begin())});
  if (shares.empty()) return;
  put_fixed(note, *largest);
  put_string(note, record.id.empty() ? std::to_string(records_before_ + record.document + 1)
                                     : std::string(record.id));
  put_string(note, quotation_of(record));
  put_terms(note, terms);
  for (const std::string& headline : headlines_in(without_private(shortened(record.text, searched_bytes))))
    put_string(note, headline);
}

void TrendBuilder::keep(std::string_view note) {
  const auto [time, hash, topic] = ByteReader(note).fixed<NoteHead>();
  const LocalTime day = start_of(Period::day, time);
  days_.try_emplace(day, CountedDay{day}).first->second.hashes.add(hash);
  if (note.size() == sizeof(NoteHead)) return;
  const auto start = start_of(history_.timeline.period(), time).time_since_epoch().count();
  Record kept;
  kept.counted = note;
  spools_[hash_bytes(std::to_string(start), topic) % spools_.size()].add(kept);
}

History TrendBuilder::finish(std::uint64_t records, Communicator& ranks) {
  history_.timeline.sum_on_root(ranks);
  history_.records = records;
  for (auto& [day, counted] : days_) history_.counted.push_back(std::move(counted));
  run_on_root(ranks, [&] {
    for (; !spools_.empty(); spools_.pop_back()) {
      std::map<PeriodTopic, std::vector<StoryPost>> posts;
      for (Record kept; spools_.back().next(kept);) {
        ByteReader in(kept.counted);
        const auto [time, hash, topic] = in.fixed<NoteHead>();
        posts[{start_of(history_.timeline.period(), time), topic}].push_back(post_in(in));
      }
      for (const auto& [cell, of_cell] : posts) {
        if (of_cell.size() > 1) history_.stories.emplace(cell, summarize(of_cell, model_.lexicon));
      }
    }
  });
  return std::move(history_);
}

}  // namespace adlda
