#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "model/model_counts.h"
#include "text/vocabulary.h"

namespace adlda {

/// One update. Its id tells it from all others, also from one of the same parent.
struct UpdateRecord {
  std::uint64_t id;
  std::uint64_t text_hash;
  std::uint64_t num_topics_before;
  bool operator==(const UpdateRecord&) const = default;
};

/// What a model that is an update knows of its line.
struct Lineage {
  std::uint64_t root = 0;             // The fingerprint of the line's first model.
  std::uint64_t updates = 0;          // Since then.
  std::vector<double> latest_tokens;  // By topic: those of the last update's own text, but for stray words.
  /// The oldest first. In a section of its own, so files of earlier releases lack theirs.
  std::vector<UpdateRecord> history{};

  /// The id of the update that added the topic, if that is known.
  std::optional<std::uint64_t> origin_of(std::size_t topic) const;

  void write(Bytes& out) const;
  static Lineage read(ByteReader& in);
};

/// Of a model's words and counts. Never 0.
std::uint64_t fingerprint_of(const Vocabulary& words, const Rows& for_each_row);

/// A line of models as mixes name it.
std::string lineage_name(std::uint64_t root);

}  // namespace adlda
