#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "model/model_counts.h"
#include "text/vocabulary.h"

namespace adlda {

/// One update. Its id is unique, even among updates of the same parent model.
struct UpdateRecord {
  std::uint64_t id;
  std::uint64_t text_hash;
  std::uint64_t num_topics_before;
  bool operator==(const UpdateRecord&) const = default;
};

/// A model's ancestry: the originally trained model and the updates since.
struct Lineage {
  std::uint64_t root = 0;             // The fingerprint of the original model.
  std::uint64_t updates = 0;          // The number of updates since.
  std::vector<double> latest_tokens;  // Per topic, in the last update's text, without stray words.
  /// Oldest first. It is stored in an optional section, so it may lack the earliest updates.
  std::vector<UpdateRecord> history{};

  /// The id of the update that added the topic, if that is known.
  std::optional<std::uint64_t> origin_of(std::size_t topic) const;

  void write(Bytes& out) const;
  static Lineage read(ByteReader& in);
};

/// A hash of a model's words and counts. Never 0.
std::uint64_t fingerprint_of(const Vocabulary& words, const Rows& for_each_row);

/// The name that identifies a lineage in files of topic mixes.
std::string lineage_name(std::uint64_t root);

}  // namespace adlda
