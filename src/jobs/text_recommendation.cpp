#include "jobs/text_recommendation.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "base/strings.h"
#include "io/file_guard.h"

namespace adlda {
namespace {

/// A record for each group, with its posts in place of counted words.
class GroupReader final : public RecordReader {
 public:
  explicit GroupReader(PostGroups* groups) : groups_(groups) {}

  bool next(Record& record) override {
    if (next_ == groups_->size()) return false;
    record.counted = groups_->read(next_++);
    return true;
  }

 private:
  PostGroups* groups_;
  std::size_t next_ = 0;
};

class TextRecommender {
 public:
  TextRecommender(const TopicModel& model, const TextRecommendOptions& options, Workers workers,
                  Messages& messages)
      : model_(model),
        options_(options),
        workers_(workers),
        messages_(messages),
        inferencer_(make_inferencer(model, options.inference)),
        profiler_(model, options.half_life),
        weights_(weights_to_try(options.topic_weight)) {}

  TruthResult run(const std::function<void(std::string_view)>& write) {
    const RecommendOptions& sides = options_.sides;
    is_one_file_ =
        any_rank(workers_.ranks, workers_.ranks.is_root() &&
                                     (options_.is_one_source || sides.queries_file == sides.candidates_file ||
                                      is_same_file(sides.queries_file, sides.candidates_file)));
    // Opened first, so that a wrong name shows before the long work.
    RecordStream queries = open(sides.queries_file, options_.query_group);
    const PairLog excluded = log_of(sides.exclusions_file);
    const PairLog chosen = log_of(options_.truth_file);
    load_candidates(excluded, chosen);
    for (const double weight : weights_) result_.by_weight.push_back({weight, 0, 0});
    searches_ = std::vector(workers_.threads.size(), TextSearch(*candidates_, profiler_));
    answer_all(queries, [&](std::span<const std::string_view> answers) {
      std::string lines;
      for (const std::string_view answer : answers) take(ByteReader(answer), lines);
      write(lines);
    });
    run_on_root(workers_.ranks, [&] { conclude(); });
    return result_;
  }

 private:
  /// So that a batch of posts takes little memory beside the candidates.
  static constexpr std::size_t post_bytes = 2048;
  static constexpr std::size_t match_bytes = 200;

  PairLog log_of(const std::string& path) const {
    if (options_.supplied_pairs.contains(path)) return options_.supplied_pairs.at(path);
    PairLog log;
    run_on_root(workers_.ranks, [&] { log = PairLog::read(path, options_.read.encoding, messages_); });
    return log;
  }

  RecordStream open(const std::string& path, const std::string& group) const {
    ReadOptions read = options_.read;
    read.paths = {path};
    read.group_column = group;
    read.needs_times = false;  // Advertisements may have none, though the users' posts do.
    return {read, {}, &model_.text, workers_, messages_};
  }

  /// Calls `keep` with each post of `records` and its bytes. Returns whether they have times.
  bool read_posts(RecordStream& records, std::size_t excerpt_characters, RecordStream::Consumers consumers,
                  const std::function<void(const Post&, std::string_view)>& keep) const {
    std::vector<Tokenizer> tokenizers = records.make_tokenizers();
    std::optional<bool> has_times;
    records.map(
        post_bytes,
        [&](const RecordView& record, std::size_t worker, Bytes& result) {
          put_post(record, tokenizers[worker], model_, *inferencer_, excerpt_characters, result);
        },
        [&](std::span<const std::string_view> results) {
          for (const std::string_view bytes : results) {
            const Post post(bytes);
            keep(post, bytes);
            if (post.known.empty() && post.unknown.empty()) continue;
            if (std::exchange(has_times, post.time.has_value()) == !post.time)
              throw InputError(
                  fmt::format("some records have a time and others none, as record {} and the one before it",
                              post.record + 1),
                  "give each its --time-column");
          }
        },
        consumers);
    return has_times.value_or(false);
  }

  void load_candidates(const PairLog& excluded, const PairLog& chosen) {
    const std::string& path = options_.sides.candidates_file;
    RecordStream records = open(path, options_.candidate_group);
    candidate_group_ = records.group_column();
    std::optional<PostGroups> groups;
    run_on_all_ranks(workers_.ranks, [&] { groups.emplace(); });
    std::size_t num_features = 0;
    has_times_ = read_posts(records, options_.excerpt_characters, RecordStream::Consumers::all_ranks,
                            [&](const Post& post, std::string_view bytes) {
                              profiler_.learn(post);
                              groups->add(post, bytes);
                              num_features += post.known.size() + post.unknown.size() + post.topics.size();
                            });
    run_on_all_ranks(workers_.ranks, [&] {
      if (num_features == 0)
        throw InputError(path + " has no words to match", "check the file, --format and --text-column");
      candidates_.emplace(*groups, profiler_, num_features);
    });
    const ForEachId ids = [&](const auto& visit) {
      for (std::size_t index = 0; index < candidates_->size(); ++index) visit(candidates_->id(index));
    };
    exclusions_ = excluded.pairs(ids, workers_.ranks, messages_);
    truth_ = chosen.pairs(ids, workers_.ranks, messages_);
    if (const std::size_t count = candidates_->num_ahead(); count > 0)
      messages_.warn(
          fmt::format("{} of {} {} dated far ahead of the others, and taken to be only as new as those",
                      counted(count, "candidate"), path, count == 1 ? "is" : "are"));
    if (const std::size_t count = candidates_->count_repeated_ids(); count > 0)
      messages_.warn(fmt::format("{} of {} {} the id of an earlier one; a list holds an id once",
                                 counted(count, "candidate"), path, count == 1 ? "has" : "have"));
    if (const std::vector<std::string> unknown = drop_unknown_items(truth_, *candidates_); !unknown.empty())
      messages_.warn(fmt::format("{} of {}, such as {}, {} no candidate's, and left out of the measures",
                                 counted(unknown.size(), "id"), options_.truth_file, excerpt(unknown[0]),
                                 unknown.size() == 1 ? "is" : "are"));
  }

  void check_times() const {
    run_on_root(workers_.ranks, [&] {
      if (options_.half_life && !has_times_)
        throw InputError(fmt::format("neither the candidates nor any profile's posts have the column {}",
                                     excerpt(options_.read.time_column)),
                         "check --time-column");
    });
  }

  void answer_all(RecordStream& queries, const RecordStream::Consume& consume) {
    const std::size_t answer_bytes = options_.sides.top * match_bytes;
    shares_ids_ = queries.grouped() && ascii_lower(queries.group_column()) == ascii_lower(candidate_group_);
    if (!queries.grouped()) {
      check_times();
      std::vector<Tokenizer> tokenizers = queries.make_tokenizers();
      return queries.map(
          answer_bytes,
          [&](const RecordView& record, std::size_t worker, Bytes& result) {
            Bytes bytes;
            put_post(record, tokenizers[worker], model_, *inferencer_, 0, bytes);
            answer(std::array{Post(bytes)}, searches_[worker], result);
          },
          consume);
    }
    // A group's last post may be the input's last, so all are read before any is answered.
    std::optional<PostGroups> groups;
    run_on_root(workers_.ranks, [&] { groups.emplace(); });
    has_times_ |= read_posts(queries, 0, RecordStream::Consumers::root,
                             [&](const Post& post, std::string_view bytes) { groups->add(post, bytes); });
    check_times();
    RecordStream(std::make_unique<GroupReader>(groups ? &*groups : nullptr), {}, workers_)
        .map(
            answer_bytes,
            [&](const RecordView& record, std::size_t worker, Bytes& result) {
              answer(posts_in(record.counted), searches_[worker], result);
            },
            consume);
  }

  /// The query's id, whether its profile is empty, and its line or else its part of the measures.
  void answer(std::span<const Post> posts, TextSearch& search, Bytes& result) const {
    const std::string id(posts[0].name);
    const Profile profile = profiler_.profile(posts, Profiler::Side::query);
    std::unordered_set<std::size_t> own;
    for (const Post& post : is_one_file_ ? posts : posts.first(0))
      own.insert(candidates_->of_record(post.record));
    const auto excluded = exclusions_.find(plain_id(id));
    TextQuery query{profile, options_.sides.top, options_.topic_weight, options_.repeats,
                    [&](std::size_t candidate) {
                      return !own.contains(candidate) && !(shares_ids_ && candidates_->id(candidate) == id) &&
                             (excluded == exclusions_.end() ||
                              !excluded->second.contains(plain_id(candidates_->id(candidate))));
                    }};
    put_string(result, id);
    put_fixed(result, profile.features.empty());
    if (options_.truth_file.empty()) {
      result += line_of(id, profile, search.top(query));
    } else if (const auto chosen = truth_.find(plain_id(id));
               chosen != truth_.end() && !chosen->second.empty()) {
      for (const double weight : weights_) {
        query.topic_weight = weight;
        put_fixed(result, judge_list(search.top(query), *candidates_, chosen->second, query.top));
      }
    }
  }

  std::string line_of(const std::string& id, const Profile& profile,
                      const std::vector<Match>& matches) const {
    constexpr std::size_t num_reasons = 3;
    const std::size_t num_topics = model_.num_topics();
    std::vector<std::string> entries;
    for (const Match& match : matches) {
      const std::span<const Feature> features = (*candidates_)[match.index];
      const std::vector<std::size_t> topics =
          shared_features(profile.features, features, 0, num_topics, num_reasons);
      std::vector<std::string> words;
      for (const std::size_t word :
           shared_features(profile.features, features, num_topics, SIZE_MAX, num_reasons))
        words.push_back(json_string(profiler_.spelling(word)));
      std::string& entry =
          entries.emplace_back(fmt::format(R"({{"id": {}, "score": {:.6g}, "topics": [{}], "words": [{}])",
                                           json_string(candidates_->id(match.index)), match.score,
                                           fmt::join(topics, ", "), fmt::join(words, ", ")));
      if (!topics.empty() && !model_.curation.of(topics[0]).name.empty())
        entry += R"(, "category": )" + json_string(model_.curation.of(topics[0]).name);
      if (options_.excerpt_characters > 0)
        entry += R"(, "text": )" + json_string(candidates_->excerpt(match.index));
      entry += '}';
    }
    return fmt::format("{{\"id\": {}, \"matches\": [{}]}}\n", json_string(id), fmt::join(entries, ", "));
  }

  void take(ByteReader answer, std::string& lines) {
    const std::string id = plain_id(answer.string());
    num_empty_ += answer.fixed<bool>() ? 1 : 0;
    any_excluded_ |= exclusions_.contains(id);
    if (options_.truth_file.empty()) return void(lines += answer.rest());
    if (truth_.contains(id)) seen_in_truth_.insert(id);
    if (answer.done()) return;
    ++result_.queries;
    for (ListQuality& sum : result_.by_weight) {
      const auto part = answer.fixed<ListQuality>();
      sum.recall += part.recall;
      sum.ndcg += part.ndcg;
    }
  }

  void conclude() {
    const RecommendOptions& sides = options_.sides;
    if (num_empty_ > 0)
      messages_.warn(fmt::format("{} of the queries {} no word to match by, and so no matches",
                                 with_commas(num_empty_), num_empty_ == 1 ? "has" : "have"));
    if (!sides.exclusions_file.empty() && !any_excluded_) warn_of_idle_exclusions(sides, messages_);
    if (options_.truth_file.empty()) return;
    if (result_.queries == 0)
      throw InputError(options_.truth_file + " has no pair of a query's id and a candidate's",
                       "write the query's first; check --id-column and --group-for-by");
    if (const std::size_t count = truth_.size() - seen_in_truth_.size(); count > 0)
      messages_.warn(fmt::format("{} of {} {} no query's, and left out of the measures", counted(count, "id"),
                                 options_.truth_file, count == 1 ? "is" : "are"));
    for (ListQuality& quality : result_.by_weight) {
      quality.recall /= static_cast<double>(result_.queries);
      quality.ndcg /= static_cast<double>(result_.queries);
    }
  }

  const TopicModel& model_;
  const TextRecommendOptions& options_;
  Workers workers_;
  Messages& messages_;
  std::unique_ptr<Inferencer> inferencer_;
  Profiler profiler_;
  Pairs exclusions_;
  Pairs truth_;
  std::vector<double> weights_;
  std::optional<Candidates> candidates_;
  std::vector<TextSearch> searches_;  // By thread.
  std::string candidate_group_;
  bool is_one_file_ = false;  // A query's own records are then no match for it,
  bool shares_ids_ = false;   // and here its own id is none.
  bool has_times_ = false;

  // Rank 0's.
  TruthResult result_;
  std::uint64_t num_empty_ = 0;
  bool any_excluded_ = false;
  std::unordered_set<std::string> seen_in_truth_;
};

}  // namespace

TruthResult recommend_from_text(const TopicModel& model, const TextRecommendOptions& options, Workers workers,
                                const std::function<void(std::string_view)>& write, Messages& messages) {
  return TextRecommender(model, options, workers, messages).run(write);
}

}  // namespace adlda
