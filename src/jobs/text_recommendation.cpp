#include "base/strings.h"
#include "io/file_guard.h"
#include "jobs/post_reading.h"
#include "jobs/recommendation.h"
#include "logs/exclusions.h"

namespace adlda {

auto fields_of(Match& match) {
  auto& [id, score, topics, words, category, text, because, is_popular] = match;
  return std::tie(id, score, topics, words, category, text, because, is_popular);
}

namespace {

/// The approximate size of a match, which limits the size of a batch of queries.
constexpr std::size_t match_bytes = 300;

struct Answer {
  RecommendedList list;
  bool has_no_words = false;        // Whether that is why the list is empty.
  std::vector<ListQuality> judged;  // If there is a truth.

  friend auto fields_of(Answer& answer) {
    return std::tie(answer.list.query, answer.list.matches, answer.has_no_words, answer.judged);
  }
};

/// Answers queries on any rank and thread, and collects the answers on rank 0.
struct Answers {
  /// `id` names the list. `query` has none if that is only the query's position.
  Answer make(std::string_view id, ListQuery query) const {
    const std::span<const AnalyzedPost> posts = query.posts;
    const Recommender::View index = recommender.view();
    const Candidates& candidates = index.candidates;
    std::vector<ItemId> own;
    for (const AnalyzedPost& post : posts) {
      if (post.record >= of_record.size()) continue;
      if (const std::optional<ItemId> item = candidates.find(of_record[post.record])) own.push_back(*item);
    }
    own.erase(std::unique(own.begin(), own.end()), own.end());
    query.own_items = own;
    const bool has_exclusions = options.has(opt::exclude);
    const ListRules rules{options[opt::top], options[opt::topic_weight], options[opt::repeats],
                          [&, is_excluded = exclusions.of(id)](CandidateId candidate) {
                            return (!allowed || allowed->contains(candidates.item_of(candidate))) &&
                                   !(has_exclusions && is_excluded(candidates.name(candidate)));
                          }};
    Answer answer;
    answer.list.query = id;
    std::vector<Match>& matches = answer.list.matches;
    if (truth) {
      answer.judged = truth->judge(index, id, query, rules);
    } else {
      matches = index.recommend(query, rules);
    }
    answer.has_no_words = matches.empty() && !posts.empty() && index.clicks.size() == 0 &&
                          candidates.profiler().profile(posts, Profiler::Side::query).features.empty();
    std::erase_if(matches, [&](const Match& match) { return match.score < options[opt::min_score]; });
    if (options[opt::excerpt] > 0) {
      for (Match& match : matches)
        match.text = candidates.excerpt(candidates.of_item(*index.find_item(match.id)));
    }
    return answer;
  }

  std::size_t answer_bytes() const { return options[opt::top] * match_bytes; }

  void collect(std::span<Answer> answers) {
    std::vector<RecommendedList> lists;
    for (Answer& answer : answers) {
      num_empty += answer.has_no_words ? 1 : 0;
      exclusions.see_query(answer.list.query);
      if (truth) truth->add(answer.list.query, answer.judged);
      if (store != nullptr) store->add_excerpts(answer.list.matches, options[opt::excerpt]);
      lists.push_back(std::move(answer.list));
    }
    if (!truth) visit(lists);
  }

  TruthResult finish(Messages& messages) {
    if (num_empty > 0)
      messages.warn(fmt::format("{} of the queries {} no word or character to match by, and so no matches",
                                with_commas(num_empty), num_empty == 1 ? "has" : "have"));
    exclusions.warn_if_unused(options, messages);
    return truth ? truth->finish(messages) : TruthResult();
  }

  const Recommender& recommender;
  Store* store;
  const Options& options;
  const ListsVisitor& visit;
  Exclusions exclusions;
  std::optional<Evaluator> truth{};
  std::optional<std::unordered_set<ItemId>> allowed{};
  std::vector<Digest> of_record{};  // Where both sides are one file: the id of each record's candidate.
  bool are_queries_numbered = false;
  std::uint64_t num_empty = 0;
};

void check_options(const Options& options, bool has_clicks) {
  if (options.has(opt::half_life) ? !options.has(opt::time_column) && options.has(opt::candidates)
                                  : options.has(opt::time_column) && !has_clicks)
    throw InputError(
        fmt::format("{} and {} have no effect without each other", opt::half_life, opt::time_column),
        "give both, or neither");
  check_log_options(options);
  if (options.has(opt::score_weights) && !has_clicks)
    throw InputError(fmt::format("{} has no effect without clicks", opt::score_weights),
                     fmt::format("name a log with {}", opt::clicks));
  if (!options.has(opt::queries) && !has_clicks)
    throw InputError(fmt::format("{} is missing", opt::queries),
                     fmt::format("name the queries, or a log of users by {}", opt::clicks));
  if (options[opt::queries] == "-" && options[opt::candidates] == "-")
    throw InputError("only one side can come from standard input",
                     fmt::format("name a file for {}", opt::candidates));
}

void answer_groups(PostGroups* groups_on_root, Answers& answers, Workers workers) {
  const std::size_t max_bytes = workers.ranks.size() << 21;
  std::size_t next = 0;
  const auto next_batch = [&] {
    std::vector<PackedPosts> batch;
    for (std::size_t bytes = 0; next < groups_on_root->size() && bytes < max_bytes &&
                                batch.size() < results_per_batch(answers.answer_bytes());)
      bytes += batch.emplace_back(groups_on_root->read(next++)).bytes().size();
    return batch;
  };
  map_items(
      workers, next_batch,
      [&](const PackedPosts& group) {
        const std::vector<AnalyzedPost> posts = group.unpack();
        return answers.make(group.name(),
                            {posts[0].has_group ? group.name() : "", posts[0].has_group, posts});
      },
      std::bind_front(&Answers::collect, &answers));
}

void answer_all(RecordStream& queries, const PostReader& reader, Answers& answers, Workers workers) {
  // A group's posts may be anywhere in the input, so all are read before any group is answered.
  std::optional<PostGroups> groups;
  bool has_times = answers.options.has(opt::half_life) && answers.recommender.view().candidates.present(1);
  if (queries.grouped()) {
    run_on_root(workers.ranks, [&] { groups.emplace(); });
    has_times |= reader.read(queries, Consumers::root, [&](const AnalyzedPost& post) { groups->add(post); });
  }
  run_on_root(workers.ranks, [&] {
    if (has_times || !answers.options.has(opt::half_life)) return;
    throw InputError(fmt::format("neither the candidates nor any profile's posts have the column {}",
                                 excerpt(answers.options[opt::time_column])),
                     fmt::format("check {}", opt::time_column));
  });
  if (queries.grouped()) return answer_groups(groups ? &*groups : nullptr, answers, workers);
  queries.map(
      answers.answer_bytes(),
      [&](const RecordView& record, Tokenizer& tokenizer) {
        const AnalyzedPost post = reader.post_of(record, tokenizer);
        // A text that has only its position for a name is no user of that number.
        const bool has_id = !record.id.empty() && !answers.are_queries_numbered;
        return answers.make(post.name, {.id = has_id ? record.id : "", .posts = {&post, 1}});
      },
      std::bind_front(&Answers::collect, &answers));
}

/// In the order of their first clicks. A recommender's own order also depends on clicks that it has lost.
Vocabulary users_with_clicks(const Answers& answers) {
  const bool is_stored = answers.store != nullptr && !answers.options.has(opt::clicks);
  const Vocabulary stored = is_stored ? answers.store->users() : Vocabulary();
  const Recommender::View view = answers.recommender.view();
  const Vocabulary& all = is_stored ? stored : view.users;
  Vocabulary users;
  for (std::size_t at = 0; at < all.size(); ++at) {
    const std::optional<UserId> user = view.find_user(all[word_at(at)]);
    if (user && !view.clicks.of_user(*user).empty()) users.add(all[word_at(at)]);
  }
  return users;
}

/// Answers the `chosen` users, or else all who have clicked.
void answer_users(const std::optional<std::vector<std::string>>& chosen, Answers& answers, Workers workers) {
  Vocabulary all;
  run_on_root(workers.ranks, [&] {
    if (!chosen) all = users_with_clicks(answers);
  });
  std::size_t next = 0;
  const auto next_batch = [&] {
    std::vector<std::string> batch;
    const std::size_t end =
        std::min(next + results_per_batch(answers.answer_bytes()), chosen ? chosen->size() : all.size());
    for (; next < end; ++next)
      batch.emplace_back(chosen ? std::string_view((*chosen)[next]) : all[word_at(next)]);
    return batch;
  };
  map_items(
      workers, next_batch,
      [&](const std::string& user) { return answers.make(user, {.id = user, .is_person = true}); },
      std::bind_front(&Answers::collect, &answers));
}

/// Returns the number of candidates that are dated far ahead.
std::size_t check_candidates(const Candidates& candidates, const Options& options) {
  const std::optional<Instant> now =
      options.has(opt::half_life) ? candidates.present(*options[opt::half_life]) : std::nullopt;
  std::size_t num_ahead = 0;
  bool has_words = false;
  for (CandidateId candidate{}; candidate < candidates.end_id(); ++candidate) {
    num_ahead += now && candidates.time(candidate) > now ? 1 : 0;
    has_words |= !candidates[candidate].empty();
  }
  if (!has_words && !options.has(opt::clicks))
    throw InputError(options[opt::candidates] + " has no words to match",
                     fmt::format("check the file, {} and {}", opt::format, opt::text_column));
  return num_ahead;
}

}  // namespace

TruthResult recommend_from_text(ListSource& source, const Input& input, const RecommendingExtras& extras,
                                Workers workers, const ListsVisitor& visit, Messages& messages) {
  Communicator& ranks = workers.ranks;
  const IndexState& state = source.state();
  const bool has_clicks = input.has(opt::clicks) || extras.users || state.clicks > 0;
  run_on_all_ranks(ranks, [&] {
    check_options(input, has_clicks);
    if (input.has(opt::score_weights)) source.fix_blend(Blend::parse(input[opt::score_weights]));
  });
  const Input logs = for_index(input, state.time_zone, /*needs_ids=*/false);
  const auto open_side = [&](const Option<std::string>& file, const Option<std::string>& group) {
    Input side =
        for_index(input, state.time_zone, &file == &opt::candidates && (has_clicks || has_log(input)));
    side.paths = {input[file]};
    side.reads_authors = &file == &opt::candidates;
    side.may_name_users = &file == &opt::queries && (has_clicks || has_log(input));
    if (input.has(group)) side.set(opt::group_by, input[group]);
    return input.has(file)
               ? std::optional(RecordStream::open(side, source.model().topics->text, workers, messages))
               : std::nullopt;
  };

  // Everything is opened first, so that a wrong file name fails before the long work.
  std::optional<RecordStream> queries = open_side(opt::queries, opt::group_for_by);
  const PairLog excluded = read_log(logs, opt::exclude, ranks, messages);
  const PairLog chosen = read_log(logs, opt::truth, ranks, messages);
  PairLog clicked = read_log(logs, opt::clicks, ranks, messages);
  std::optional<RecordStream> candidates = open_side(opt::candidates, opt::group_from_by);

  const bool is_one_source =
      any_rank(ranks, ranks.is_root() && queries && candidates &&
                          (extras.is_one_source || input[opt::queries] == input[opt::candidates] ||
                           is_same_file(input[opt::queries], input[opt::candidates])));
  std::vector<Digest> of_record;
  if (candidates)
    source.add_posts(*candidates, input[opt::excerpt], is_one_source ? &of_record : nullptr, messages);
  if (input.has(opt::clicks)) {
    run_on_root(ranks, [&] {
      // With a half-life the column may also be the queries', which are checked as they are read.
      if (!input.has(opt::half_life)) check_time_column(input, clicked, state.has_post_times);
    });
    source.add_clicks(std::exchange(clicked, PairLog()), ranks, messages);
  }
  const Recommender& recommender = source.finish(input[opt::half_life], workers.threads, messages);
  run_on_all_ranks(ranks, [&] {
    const std::size_t num_ahead = candidates ? check_candidates(recommender.view().candidates, input) : 0;
    if (num_ahead > 0)
      messages.warn(fmt::format(
          "{} of {} {} dated far ahead of the others, and taken to be only as new as those",
          counted(num_ahead, "candidate"), input[opt::candidates], num_ahead == 1 ? "is" : "are"));
  });

  const ForEachId ids = [&](const auto& visit_id) {
    const Recommender::View view = recommender.view();
    for (CandidateId candidate{}; candidate < view.candidates.end_id(); ++candidate) {
      if (view.candidates.is_live(candidate)) visit_id(view.candidates.name(candidate));
    }
  };
  Answers answers{recommender, source.store(), input, visit,
                  Exclusions(excluded.pairs(ids, ranks, messages))};
  if (input.has(opt::truth))
    answers.truth.emplace(chosen.pairs(ids, ranks, messages), recommender, input[opt::topic_weight],
                          input[opt::truth], messages);
  if (extras.allowed) answers.allowed = recommender.view().find_items(*extras.allowed);
  answers.of_record = std::move(of_record);
  answers.are_queries_numbered = extras.are_queries_numbered;
  if (queries) {
    answer_all(*queries, {source.model().analyzer}, answers, workers);
  } else {
    answer_users(extras.users, answers, workers);
  }

  TruthResult result;
  run_on_root(ranks, [&] { result = answers.finish(messages); });
  return result;
}

}  // namespace adlda
