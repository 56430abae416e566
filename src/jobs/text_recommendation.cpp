#include "base/strings.h"
#include "io/file_guard.h"
#include "jobs/recommendation.h"
#include "logs/exclusions.h"

namespace adlda {
namespace {

/// The approximate size of a match, which limits the size of a batch of queries.
constexpr std::size_t match_bytes = 200;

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

/// A record for each user.
class UserReader final : public RecordReader {
 public:
  UserReader(const Vocabulary& all, const std::optional<std::vector<std::string>>& chosen)
      : all_(all), chosen_(chosen) {}

  bool next(Record& record) override {
    if (next_ == (chosen_ ? chosen_->size() : all_.size())) return false;
    record.id = chosen_ ? (*chosen_)[next_] : all_[word_at(next_)];
    ++next_;
    return true;
  }

 private:
  const Vocabulary& all_;
  const std::optional<std::vector<std::string>>& chosen_;
  std::size_t next_ = 0;
};

/// Answers queries on any rank and thread, and collects the answers on rank 0.
struct Answers {
  void make(std::string_view id, bool is_user, std::span<const AnalyzedPost> posts, Bytes& answer) const {
    std::unordered_set<std::size_t> own;
    for (const AnalyzedPost& post : posts) {
      if (post.record < of_record.size()) own.insert(of_record[post.record]);
    }
    const Candidates& candidates = index.candidates;
    const ListRules rules{options[opt::top], options[opt::topic_weight], options[opt::repeats],
                          [&, is_excluded = exclusions.of(id)](std::size_t candidate) {
                            return (!allowed || (*allowed)[candidates.item_of(candidate)]) &&
                                   !own.contains(candidates.item_of(candidate)) &&
                                   !(shares_ids && candidates.id(candidate) == id) &&
                                   !(options.has(opt::exclude) && is_excluded(candidates.id(candidate)));
                          }};
    RecommendedList list{std::string(id), {}};
    if (!truth) list.matches = index.recommend(is_user ? id : "", posts, rules);
    put_fixed(answer, list.matches.empty() && !posts.empty() && index.clicks.size() == 0 &&
                          candidates.profiler().profile(posts, Profiler::Side::query).features.empty());
    std::erase_if(list.matches,
                  [&](const Recommendation& match) { return match.score < options[opt::min_score]; });
    list.write(answer);
    if (truth) truth->judge(id, posts, rules, answer);
  }

  void collect(std::span<const std::string_view> answers) {
    std::vector<RecommendedList> lists;
    for (const std::string_view answer : answers) {
      ByteReader in(answer);
      num_empty += in.fixed<bool>() ? 1 : 0;
      exclusions.see_query(lists.emplace_back(RecommendedList::read(in)).query);
      if (truth) truth->add(lists.back().query, in);
    }
    if (!truth) visit(lists);
  }

  TruthResult finish(Messages& messages) {
    if (num_empty > 0)
      messages.warn(fmt::format("{} of the queries {} no word to match by, and so no matches",
                                with_commas(num_empty), num_empty == 1 ? "has" : "have"));
    exclusions.warn_if_unused(options, messages);
    return truth ? truth->finish(messages) : TruthResult();
  }

  const Recommender::View& index;
  const Options& options;
  const ListsVisitor& visit;
  Exclusions exclusions;
  std::optional<Evaluator> truth{};
  std::optional<std::vector<bool>> allowed{};  // By item.
  std::vector<std::uint32_t>
      of_record{};          // Where both sides are one file: the items of a query's own records.
  bool shares_ids = false;  // If so, a query must not match a candidate with its id.
  std::uint64_t num_empty = 0;
};

void check_options(const Options& options, bool has_clicks) {
  if (options.has(opt::half_life) ? !options.has(opt::time_column) && options.has(opt::candidates)
                                  : options.has(opt::time_column) && !has_clicks)
    throw InputError(
        fmt::format("{} and {} have no effect without each other", opt::half_life, opt::time_column),
        "give both, or neither");
  check_log_options(options);
  if (!options.has(opt::queries) && !has_clicks)
    throw InputError(fmt::format("{} is missing", opt::queries),
                     fmt::format("name the queries, or a log of users by {}", opt::clicks));
  if (options[opt::queries] == "-" && options[opt::candidates] == "-")
    throw InputError("only one side can come from standard input",
                     fmt::format("name a file for {}", opt::candidates));
}

void answer_all(RecordStream& queries, const PostReader& reader, Answers& answers, Workers workers) {
  // A group's posts may be anywhere in the input, so all are read before any group is answered.
  std::optional<PostGroups> groups;
  bool has_times = answers.options.has(opt::half_life) && answers.index.candidates.present(1);
  if (queries.grouped()) {
    run_on_root(workers.ranks, [&] { groups.emplace(); });
    has_times |= reader.read(queries, Consumers::root, [&](const AnalyzedPost& post, std::string_view bytes) {
      groups->add(post, bytes);
    });
  }
  run_on_root(workers.ranks, [&] {
    if (has_times || !answers.options.has(opt::half_life)) return;
    throw InputError(fmt::format("neither the candidates nor any profile's posts have the column {}",
                                 excerpt(answers.options[opt::time_column])),
                     fmt::format("check {}", opt::time_column));
  });
  RecordStream pooled({std::make_unique<GroupReader>(groups ? &*groups : nullptr)}, workers);
  (queries.grouped() ? pooled : queries)
      .map_bytes(
          answers.options[opt::top] * match_bytes,
          [&](const RecordView& record, Tokenizer& tokenizer, Bytes& answer) {
            Bytes bytes;
            if (!queries.grouped()) reader.put_post(record, tokenizer, bytes);
            const std::vector<AnalyzedPost> posts =
                queries.grouped() ? posts_in(record.counted) : std::vector{AnalyzedPost(bytes)};
            // A text that has only its position for a name is no user of that number.
            answers.make(posts[0].name, queries.grouped() || !record.id.empty(), posts, answer);
          },
          std::bind_front(&Answers::collect, &answers));
}

void answer_users(const std::optional<std::vector<std::string>>& chosen, Answers& answers, Workers workers) {
  RecordStream({std::make_unique<UserReader>(answers.index.users, chosen)}, workers)
      .map_bytes(
          answers.options[opt::top] * match_bytes,
          [&](const RecordView& record, Tokenizer&, Bytes& answer) {
            answers.make(record.id, true, {}, answer);
          },
          std::bind_front(&Answers::collect, &answers));
}

void check_candidates(const Candidates& candidates, const Options& options, Messages& messages) {
  const std::optional<Instant> now =
      options.has(opt::half_life) ? candidates.present(*options[opt::half_life]) : std::nullopt;
  std::size_t num_ahead = 0;
  bool has_words = false;
  for (std::size_t index = 0; index < candidates.size(); ++index) {
    num_ahead += now && candidates.time(index) > now ? 1 : 0;
    has_words |= !candidates[index].empty();
  }
  if (!has_words && !options.has(opt::clicks))
    throw InputError(options[opt::candidates] + " has no words to match",
                     fmt::format("check the file, {} and {}", opt::format, opt::text_column));
  if (num_ahead > 0)
    messages.warn(fmt::format(
        "{} of {} {} dated far ahead of the others, and taken to be only as new as those",
        counted(num_ahead, "candidate"), options[opt::candidates], num_ahead == 1 ? "is" : "are"));
}

std::vector<bool> flags_of(std::span<const std::string> ids, const Candidates& candidates) {
  std::vector<bool> flags(candidates.items().size());
  for (const std::string& id : ids) {
    if (const std::optional<Item> item = candidates.find(plain_id(id))) flags[*item] = true;
  }
  return flags;
}

}  // namespace

TruthResult recommend_from_text(Recommender& index, const MixInferrer& inferrer, Input input,
                                const RecommendingExtras& extras, Workers workers, const ListsVisitor& visit,
                                Messages& messages) {
  Communicator& ranks = workers.ranks;
  const bool has_clicks = input.has(opt::clicks) || extras.users || index.view().clicks.size() > 0;
  run_on_all_ranks(ranks, [&] { check_options(input, has_clicks); });
  input.needs_times = false;  // Advertisements may have none, though the users' posts do.
  input.clock = index.clock();
  const auto open_side = [&](const Option<std::string>& file, const Option<std::string>& group) {
    Input side = input;
    side.paths = {input[file]};
    side.needs_ids = &file == &opt::candidates && (has_clicks || has_log(input));
    side.may_name_users = &file == &opt::queries && (has_clicks || has_log(input));
    if (input.has(group)) side.set(opt::group_by, input[group]);
    return input.has(file) ? std::optional(RecordStream::open(side, index.model()->text, workers, messages))
                           : std::nullopt;
  };

  // Everything is opened first, so that a wrong file name fails before the long work.
  std::optional<RecordStream> queries = open_side(opt::queries, opt::group_for_by);
  const PairLog excluded = read_log(input, opt::exclude, ranks, messages);
  const PairLog chosen = read_log(input, opt::truth, ranks, messages);
  PairLog clicked = read_log(input, opt::clicks, ranks, messages);
  std::optional<RecordStream> candidates = open_side(opt::candidates, opt::group_from_by);

  std::vector<Item> of_record;
  if (candidates) of_record = add_posts(index, *candidates, inferrer, input[opt::excerpt], messages);
  if (input.has(opt::half_life)) index.rebuild(input[opt::half_life]);
  if (input.has(opt::clicks)) {
    add_log(index, std::exchange(clicked, PairLog()), input, ranks, messages);
    index.learn(workers.threads, messages);
  }

  const Recommender::View view = index.view();
  run_on_all_ranks(ranks, [&] {
    if (candidates) check_candidates(view.candidates, input, messages);
    if (input[opt::excerpt] > 0 && !view.metadata.has_excerpts)
      throw InputError("the index holds no text to show",
                       fmt::format("make it with {}", opt::stored_excerpt));
  });
  Answers answers{view, input, visit, Exclusions(excluded.pairs(view.ids(), ranks, messages))};
  if (input.has(opt::truth))
    answers.truth.emplace(chosen.pairs(view.ids(), ranks, messages), view, input, messages);
  if (extras.allowed) answers.allowed = flags_of(*extras.allowed, view.candidates);
  if (any_rank(ranks, ranks.is_root() && queries && candidates &&
                          (extras.is_one_source || input[opt::queries] == input[opt::candidates] ||
                           is_same_file(input[opt::queries], input[opt::candidates]))))
    answers.of_record = std::move(of_record);
  answers.shares_ids = queries && queries->grouped() &&
                       ascii_lower(queries->group_column()) == ascii_lower(view.metadata.group_column);
  queries ? answer_all(*queries, post_reader(inferrer), answers, workers)
          : answer_users(extras.users, answers, workers);

  TruthResult result;
  run_on_root(ranks, [&] { result = answers.finish(messages); });
  return result;
}

}  // namespace adlda
