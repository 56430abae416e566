#include "recommend/profiles.h"

#include <cmath>

#include "base/idf.h"
#include "corpus/word_overlap.h"

namespace adlda {
namespace {

// The score's constants were chosen on CiteULike-t and on Weibo authors; see docs/results.md.
/// A profile keeps only this many of its largest values.
constexpr std::size_t max_profile_topics = 10;
constexpr std::size_t max_profile_words = 300;
constexpr std::size_t max_query_characters = 60;
constexpr std::size_t max_candidate_characters = 1000;
/// A Chinese query of this many words needs no help from its characters. It was chosen on `weibo_topics`,
/// THUCNews and the Weibo authors.
constexpr double enough_query_words = 30;
/// The posts of a group together have most characters by chance, so against groups a query needs its words
/// more.
constexpr double group_character_factor = 0.5;
/// The entries of the sum of a person's posts are raised to these powers, so that one interest does not drown
/// out the others.
constexpr double topic_power = 0.7;
constexpr double word_power = 0.8;
/// A query's words are weighted by IDF a second time: a shared name says more than many common words.
constexpr double query_idf_power = 1.5;
/// A query drops a word if its value is below the first limit and its normalized IDF is below the second.
/// Such common words dominate the cost of a search, and hardly affect the ranking.
constexpr double min_query_word_value = 0.03;
constexpr double common_word_normalized_idf = 0.4;
/// A topic counts as an interest if it is the largest topic in at least this fraction of the posts.
constexpr double min_interest_fraction = 0.15;
/// To find near-copies, a post is compared with at most this many of the distinct posts before it, which
/// keeps the time linear in the number of posts.
constexpr std::size_t near_copy_window = 64;

double damped(double count) { return count > 1 ? 1 + std::log(count) : count; }

double norm_of(std::span<const Term> terms) {
  double sum = 0;
  for (const Term& term : terms) sum += term.weight * term.weight;
  return std::sqrt(sum);
}

/// Keeps the `limit` largest terms, and scales them to unit length.
void make_unit(std::vector<Term>& terms, std::size_t limit) {
  if (terms.size() > limit) {
    std::ranges::stable_sort(terms, std::greater{}, &Term::weight);
    terms.resize(limit);
    std::ranges::sort(terms, {}, &Term::word);
  }
  const double norm = norm_of(terms);
  for (Term& term : terms) term.weight = norm > 0 ? term.weight / norm : 0;
}

/// Returns the weighted sum of the posts' unit vectors, with each entry raised to `power`. The vector of a
/// single post is returned unchanged.
template <class VectorOf>
std::vector<Term> pooled(std::span<const AnalyzedPost> posts, std::span<const double> weights, double power,
                         VectorOf vector_of) {
  if (posts.size() == 1) return vector_of(posts[0]);
  std::vector<Term> sum;
  for (std::size_t i = 0; i < posts.size(); ++i) {
    std::vector<Term> terms = vector_of(posts[i]);
    make_unit(terms, SIZE_MAX);
    for (const Term& term : terms) sum.push_back({term.word, weights[i] * term.weight});
  }
  collect(sum);
  for (Term& term : sum) term.weight = std::pow(term.weight, power);
  return sum;
}

void add_feature(Profile& profile, FeatureId id, double value) {
  const auto units = static_cast<std::uint16_t>(std::lrint(std::min(value, 1.0) / ProfileFeature::unit));
  if (units > 0) profile.features.push_back({id, units});
}

}  // namespace

Profiler::Profiler(const TopicModel& model, std::optional<double> half_life)
    : model_(&model),
      half_life_(half_life),
      frequencies_(model.lexicon.document_frequencies),
      num_documents_(model.lexicon.num_documents) {
  model.counts.for_each_row([&](WordId, std::span<const TopicCount> row) {
    double all = 0;
    double hidden = 0;
    for (const TopicCount& cell : row) {
      all += cell.count;
      hidden += model.curation.of(to_index(cell.topic)).is_hidden ? cell.count : 0;
    }
    shown_fractions_.push_back(hidden > 0 ? static_cast<float>(1 - hidden / all) : 1);
  });
  const auto documents = static_cast<double>(num_documents_);
  for (const std::uint64_t frequency : frequencies_)
    model_idfs_.push_back(smooth_idf(documents, static_cast<double>(frequency)));
  model_idfs_.push_back(smooth_idf(documents, 0));
}

std::vector<Term> Profiler::terms_of(const AnalyzedPost& post) const {
  std::vector<Term> terms = post.known;
  for (const auto& [word, count] : post.unknown) {
    const std::optional<WordId> found = new_words_.find(word);
    if (!found) continue;
    const std::size_t index = model_->lexicon.size() + to_index(*found);
    if (frequencies_[index] > 0) terms.push_back({word_at(index), count});
  }
  if (!post.unknown.empty()) collect(terms);
  return terms;
}

void Profiler::learn(const AnalyzedPost& post) {
  std::vector<Term> new_terms;
  for (const auto& [word, count] : post.unknown)
    new_terms.push_back({word_at(model_->lexicon.size() + to_index(new_words_.add(word))), count});
  collect(new_terms);
  frequencies_.resize(model_->lexicon.size() + new_words_.size());
  for (const Term& term : new_terms) ++frequencies_[to_index(term.word)];
  for (const Term& term : post.known) ++frequencies_.at(to_index(term.word));
  ++num_documents_;
  num_grouped_posts_ += post.has_group ? 1 : 0;
}

void Profiler::forget(const AnalyzedPost& post) {
  for (const Term& term : terms_of(post)) --frequencies_[to_index(term.word)];
  --num_documents_;
  num_grouped_posts_ -= post.has_group ? 1 : 0;
}

void Profiler::count_characters(std::span<const ProfileFeature> candidate, int change) {
  num_candidates_ += change;
  for (const ProfileFeature feature : candidate) {
    if (!is_topic(feature.id) && !is_word(feature.id))
      character_frequencies_[character_of(feature.id)] += change;
  }
}

bool Profiler::comes_before(FeatureId a, FeatureId b) const {
  const FeatureId first_new = feature_of(word_at(model_->lexicon.size()));
  return a < first_new || b < first_new ? a < b : spelling(a) < spelling(b);
}

double Profiler::idf(WordId word) const {
  return smooth_idf(static_cast<double>(num_documents_), static_cast<double>(frequencies_[to_index(word)]));
}

double Profiler::normalized_idf(FeatureId word) const {
  return (idf(word_of(word)) - 1) / std::log(static_cast<double>(1 + num_documents_));
}

double Profiler::decay(std::optional<Instant> time, std::optional<Instant> now) const {
  if (!half_life_ || !time || !now) return 1;
  // The limit keeps the weights of very old posts above 0, so that they can still be ranked.
  constexpr double max_halvings = 100;
  return std::exp2(-std::min(
      max_halvings,
      std::chrono::duration<double, std::chrono::days::period>(*now - *time).count() / *half_life_));
}

std::string_view Profiler::spelling(FeatureId word) const {
  const std::size_t index = to_index(word_of(word));
  return index < model_->lexicon.size() ? model_->lexicon.words[word_at(index)]
                                        : new_words_[word_at(index - model_->lexicon.size())];
}

void Profiler::add_topics(std::span<const AnalyzedPost> posts, std::span<const double> weights,
                          Profile& profile) const {
  std::vector<Term> sum = pooled(posts, weights, topic_power, [](const AnalyzedPost& post) {
    // These terms hold topic ids in their `word` field, so that topics and words can share the vector code.
    std::vector<Term> roots;
    for (const auto& [topic, share] : post.topics)
      roots.push_back({word_at(to_index(topic)), std::sqrt(share)});
    return roots;
  });
  make_unit(sum, max_profile_topics);
  for (const Term& term : sum) {
    if (model_->curation.is_shown(to_index(term.word)))
      add_feature(profile, feature_at(to_index(term.word)), term.weight);
  }

  if (posts.size() == 1) return;
  std::map<TopicId, double> leading;
  const double all = std::accumulate(weights.begin(), weights.end(), 0.0);
  for (std::size_t i = 0; i < posts.size(); ++i) {
    if (!posts[i].topics.empty())
      leading[std::ranges::max(posts[i].topics, {}, &std::pair<TopicId, float>::second).first] +=
          weights[i] / all;
  }
  for (const auto& [topic, part] : leading) {
    if (part >= min_interest_fraction && model_->curation.is_shown(to_index(topic)))
      profile.interests.emplace_back(topic, part);
  }
}

std::vector<Term> Profiler::word_vector(std::span<const AnalyzedPost> posts, std::span<const double> weights,
                                        Side side) const {
  std::vector<Term> sum = pooled(posts, weights, word_power, [&](const AnalyzedPost& post) {
    std::vector<Term> terms = terms_of(post);
    for (Term& term : terms)
      term.weight = damped(term.weight) * (side == Side::query ? idf(term.word) : model_idf(term.word));
    return terms;
  });
  if (side == Side::query) {
    for (Term& term : sum) term.weight *= std::pow(idf(term.word), query_idf_power);
  }
  if (sum.size() > max_profile_words) {  // `make_unit` keeps the first of equal terms.
    std::ranges::sort(sum, [&](const Term& a, const Term& b) {
      return comes_before(feature_of(a.word), feature_of(b.word));
    });
  }
  make_unit(sum, max_profile_words);
  return sum;
}

// A candidate's characters have no IDF, since a model knows nothing of those that are in no word.
std::vector<Term> Profiler::character_vector(std::span<const AnalyzedPost> posts,
                                             std::span<const double> weights, Side side,
                                             CharacterCounter& counter) const {
  std::vector<Term> sum = pooled(posts, weights, word_power, [&](const AnalyzedPost& post) {
    for (const auto [word, count] : post.known)
      counter.add_word(model_->lexicon.words[word], count * shown_fraction(word));
    for (const auto& [word, count] : post.unknown) counter.add_word(word, count);
    counter.add_leftovers(post.leftovers);
    std::vector<Term> terms = counter.take();
    for (Term& term : terms) term.weight = damped(term.weight);
    return terms;
  });
  if (side == Side::query) {
    for (Term& term : sum) {
      const auto frequency = static_cast<double>(character_frequencies_[to_index(term.word)]);
      term.weight *= frequency > 0 ? smooth_idf(static_cast<double>(num_candidates_), frequency) : 0;
    }
  }
  make_unit(sum, side == Side::query ? max_query_characters : max_candidate_characters);
  return sum;
}

void Profiler::add_text(std::span<const AnalyzedPost> posts, std::span<const double> weights, Side side,
                        Profile& profile) const {
  const std::vector<Term> words = word_vector(posts, weights, side);
  profile.features.reserve(profile.features.size() + 3 * words.size());
  // The characters of a post that is mostly hidden count as little as its words do.
  double shown_square = 1;
  for (const auto [word, value] : words)
    shown_square -= value * value * (1 - std::pow(shown_fraction(word), 2));

  // A candidate has both vectors at their full length, and the query's lengths say how much each counts. The
  // fewer words a query has, the less likely it is to share one with a good match, and the more it needs its
  // characters.
  double share =
      side == Side::query ? std::max(0.0, 1 - static_cast<double>(words.size()) / enough_query_words) : 1;
  if (side == Side::query && num_grouped_posts_ > 0) share *= group_character_factor;
  if (share > 0) {
    CharacterCounter counter;
    const std::vector<Term> characters = character_vector(posts, weights, side, counter);
    share *= counter.chinese_fraction();
    const double scale = share * std::sqrt(std::max(0.0, shown_square));
    for (const auto [code, value] : characters)
      add_feature(profile, feature_at(num_topics() + to_index(code)), scale * value);
  }
  const double word_scale = side == Side::query ? 1 - share : 1;
  for (const auto [word, value] : words) {
    if (side == Side::candidate || value >= min_query_word_value ||
        normalized_idf(feature_of(word)) >= common_word_normalized_idf)
      add_feature(profile, feature_of(word), word_scale * value * shown_fraction(word));
  }
}

Profile Profiler::profile(std::span<const AnalyzedPost> posts, Side side) const {
  Profile profile;
  for (const AnalyzedPost& post : posts) profile.latest = std::max(profile.latest, post.time);
  std::vector<double> weights;
  for (const AnalyzedPost& post : posts) weights.push_back(decay(post.time, profile.latest));
  if (posts.size() > 1) return this->profile({posts.begin(), posts.end()}, std::move(weights), side);
  add_topics(posts, weights, profile);
  add_text(posts, weights, side, profile);
  return profile;
}

Profile Profiler::profile(std::vector<AnalyzedPost> posts, std::vector<double> weights, Side side) const {
  Profile profile;
  const std::size_t num_posts = posts.size();
  std::vector<std::vector<Term>> kept;
  for (std::size_t at = 0; at < num_posts; ++at) {
    profile.latest = std::max(profile.latest, posts[at].time);
    std::vector<Term> terms = terms_of(posts[at]);
    const auto same = std::find_if(
        kept.end() - std::ssize(std::span(kept).last(std::min(kept.size(), near_copy_window))), kept.end(),
        [&](const std::vector<Term>& earlier) { return is_near_copy(terms, earlier); });
    const auto place = static_cast<std::size_t>(same - kept.begin());
    weights[place] = same == kept.end() ? weights[at] : std::max(weights[place], weights[at]);
    if (same != kept.end()) continue;
    std::swap(posts[place], posts[at]);
    kept.push_back(std::move(terms));
  }
  const std::span distinct = std::span(posts).first(kept.size());
  add_topics(distinct, std::span(weights).first(kept.size()), profile);
  add_text(distinct, weights, side, profile);
  // A candidate whose posts are mostly near-copies is scaled down. Otherwise an account that posts nothing
  // but one coupon would be the best match for that coupon's words.
  if (side == Side::candidate && 2 * kept.size() < num_posts) {
    const double factor = std::sqrt(2 * static_cast<double>(kept.size()) / static_cast<double>(num_posts));
    for (ProfileFeature& feature : profile.features)
      feature.units = static_cast<std::uint16_t>(std::ceil(factor * feature.units));
  }
  return profile;
}

}  // namespace adlda
