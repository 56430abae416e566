#include "recommend/text_index.h"

#include "base/strings.h"
#include "recommend/text_search.h"

namespace adlda {
namespace {

void warn_of_odd_candidates(const Candidates& candidates, const std::string& path, Messages& messages) {
  if (const std::size_t count = candidates.num_ahead(); count > 0)
    messages.warn(
        fmt::format("{} of {} {} dated far ahead of the others, and taken to be only as new as those",
                    counted(count, "candidate"), path, count == 1 ? "is" : "are"));
  if (const std::size_t count = candidates.count_repeated_ids(); count > 0)
    messages.warn(fmt::format("{} of {} {} the id of an earlier one; a list holds an id once",
                              counted(count, "candidate"), path, count == 1 ? "has" : "have"));
}

}  // namespace

TextIndex TextIndex::build(RecordStream& records, const PostReader& reader, const Options& options,
                           Workers workers, Messages& messages) {
  Profiler profiler(reader.model, options[opt::half_life]);
  std::optional<PostGroups> groups;
  run_on_all_ranks(workers.ranks, [&] { groups.emplace(); });
  std::size_t num_features = 0;
  const bool has_times =
      reader.read(records, RecordStream::Consumers::all_ranks, [&](const Post& post, std::string_view bytes) {
        profiler.learn(post);
        groups->add(post, bytes);
        num_features += post.known.size() + post.unknown.size() + post.topics.size();
      });

  std::optional<Candidates> candidates;
  run_on_all_ranks(workers.ranks, [&] {
    if (num_features == 0)
      throw InputError(options[opt::candidates] + " has no words to match",
                       fmt::format("check the file, {} and {}", opt::format, opt::text_column));
    candidates.emplace(*groups, profiler, num_features);
  });
  warn_of_odd_candidates(*candidates, options[opt::candidates], messages);
  return {std::move(profiler), std::move(*candidates), records.group_column(), has_times};
}

ForEachId TextIndex::ids() const {
  return [this](const auto& visit) {
    for (std::size_t index = 0; index < candidates.size(); ++index) visit(candidates.id(index));
  };
}

std::vector<Recommendation> TextIndex::explain(const Profile& profile, std::span<const Match> matches) const {
  std::vector<Recommendation> explained;
  for (const auto [index, score] : matches) {
    const auto shared = std::bind_front(shared_features, std::span(profile.features), candidates[index]);
    Recommendation match{std::string(candidates.id(index)), score,
                         shared(0, profiler.num_topics(), num_reasons)};
    for (const std::size_t word : shared(profiler.num_topics(), SIZE_MAX, num_reasons))
      match.words.emplace_back(profiler.spelling(word));
    if (!match.topics.empty()) match.category = profiler.model().curation.of(match.topics[0]).name;
    match.text = candidates.excerpt(index);
    explained.push_back(std::move(match));
  }
  return explained;
}

}  // namespace adlda
