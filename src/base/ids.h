#pragma once

#include <cstddef>
#include <cstdint>

namespace adlda {

enum class WordId : std::uint32_t {};
enum class TopicId : std::uint16_t {};
/// A dimension of a sparse vector, by which a document is tagged or a candidate is matched.
enum class FeatureId : std::uint32_t {};

constexpr std::size_t to_index(WordId word) { return static_cast<std::size_t>(word); }
constexpr std::size_t to_index(TopicId topic) { return static_cast<std::size_t>(topic); }
constexpr std::size_t to_index(FeatureId feature) { return static_cast<std::size_t>(feature); }
constexpr WordId word_at(std::size_t index) { return static_cast<WordId>(index); }
constexpr TopicId topic_at(std::size_t index) { return static_cast<TopicId>(index); }
constexpr FeatureId feature_at(std::size_t index) { return static_cast<FeatureId>(index); }

/// `put_terms` packs a word id and three more bits into 32 bits.
constexpr std::size_t max_words = std::size_t{1} << 29;

/// One less than a TopicId can hold: the sampler marks "no topic" with the number K.
constexpr std::size_t max_topics = 65'535;

}  // namespace adlda
