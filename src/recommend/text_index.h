#pragma once

#include "options/option.h"
#include "recommend/candidates.h"
#include "recommend/lists.h"
#include "recommend/pairs.h"
#include "recommend/top_matches.h"

namespace adlda {

/// The candidates, ready to be searched by any number of threads. Every rank has all of them.
struct TextIndex {
  /// Collective. Reads the candidates, weights their words, and indexes their profiles.
  static TextIndex build(RecordStream& records, const PostReader& reader, const Options& options,
                         Workers workers, Messages& messages);

  ForEachId ids() const;
  /// The matches of a search for `profile`, with their ids and reasons.
  std::vector<Recommendation> explain(const Profile& profile, std::span<const Match> matches) const;

  Profiler profiler;
  Candidates candidates;
  std::string group_column;  // By which its records were pooled.
  bool has_times;
};

}  // namespace adlda
