#include "base/strings.h"
#include "io/file_guard.h"
#include "jobs/recommendation.h"
#include "recommend/exclusions.h"
#include "recommend/text_index.h"
#include "train/algorithms.h"

namespace adlda {
namespace {

/// Few sweeps suffice: inference dominates the running time, and topics have a small weight in a score.
constexpr std::uint64_t default_inference_sweeps = 6;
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

/// Answers queries on any rank and thread, and collects the answers on rank 0.
struct Answers {
  void make(std::span<const Post> posts, std::size_t worker, Bytes& answer) {
    const std::string_view id = posts[0].name;
    const Profile profile = index.profiler.profile(posts, Profiler::Side::query);
    std::unordered_set<std::size_t> own;
    for (const Post& post : is_one_file ? posts : posts.first(0))
      own.insert(index.candidates.of_record(post.record));
    const TextQuery query{profile, options[opt::top], options[opt::topic_weight], options[opt::repeats],
                          [&, is_excluded = exclusions.of(id)](std::size_t candidate) {
                            return !own.contains(candidate) &&
                                   !(shares_ids && index.candidates.id(candidate) == id) &&
                                   !is_excluded(index.candidates.id(candidate));
                          }};
    RecommendedList list{std::string(id), {}};
    if (!truth) list.matches = index.explain(profile, searches[worker].top(query));
    put_fixed(answer, profile.features.empty());
    list.write(answer);
    if (truth) truth->judge(id, query, searches[worker], answer);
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

  const TextIndex& index;
  const Options& options;
  const ListsVisitor& visit;
  Exclusions exclusions;
  std::vector<TextSearch> searches;  // By thread.
  std::optional<TruthTally> truth{};
  bool is_one_file = false;  // If so, a query must not match its own records.
  bool shares_ids = false;   // If so, a query must not match a candidate with its id.
  std::uint64_t num_empty = 0;
};

void check_options(const Options& options) {
  if (options.has(opt::half_life) != options.has(opt::time_column))
    throw InputError(
        fmt::format("{} and {} have no effect without each other", opt::half_life, opt::time_column),
        "give both, or neither");
  if (options[opt::queries] == "-" && options[opt::candidates] == "-")
    throw InputError("only one side can come from standard input",
                     fmt::format("name a file for {}", opt::candidates));
}

void answer_all(RecordStream& queries, const PostReader& reader, Answers& answers, Workers workers) {
  // A group's posts may be anywhere in the input, so all are read before any group is answered.
  std::optional<PostGroups> groups;
  bool has_times = answers.index.has_times;
  if (queries.grouped()) {
    run_on_root(workers.ranks, [&] { groups.emplace(); });
    has_times |= reader.read(queries, RecordStream::Consumers::root,
                             [&](const Post& post, std::string_view bytes) { groups->add(post, bytes); });
  }
  run_on_root(workers.ranks, [&] {
    if (has_times || !answers.options.has(opt::half_life)) return;
    throw InputError(fmt::format("neither the candidates nor any profile's posts have the column {}",
                                 excerpt(answers.options[opt::time_column])),
                     fmt::format("check {}", opt::time_column));
  });
  RecordStream pooled({std::make_unique<GroupReader>(groups ? &*groups : nullptr)}, workers);
  (queries.grouped() ? pooled : queries)
      .map(
          answers.options[opt::top] * match_bytes,
          [&](const RecordView& record, Tokenizer& tokenizer, Bytes& answer) {
            if (queries.grouped()) return answers.make(posts_in(record.counted), record.worker, answer);
            Bytes post;
            reader.put_post(record, tokenizer, post);
            answers.make(std::array{Post(post)}, record.worker, answer);
          },
          std::bind_front(&Answers::collect, &answers));
}

}  // namespace

TruthResult recommend_from_text(const TopicModel& model, Input input, const RecommendingExtras& extras,
                                Workers workers, const ListsVisitor& visit, Messages& messages) {
  run_on_all_ranks(workers.ranks, [&] { check_options(input); });
  input.set(opt::inference_sweeps, input[opt::inference_sweeps].value_or(default_inference_sweeps));
  input.needs_times = false;  // Advertisements may have none, though the users' posts do.
  const auto open_side = [&](const Option<std::string>& file, const Option<std::string>& group) {
    Input side = input;
    side.paths = {input[file]};
    if (input.has(group)) side.set(opt::group_by, input[group]);
    return RecordStream::open(side, {&model.text}, workers, messages);
  };
  const auto read_log = [&](const std::string& path) {
    if (extras.logs.contains(path)) return extras.logs.at(path);
    PairLog log;
    run_on_root(workers.ranks, [&] { log = PairLog::read(path, input[opt::encoding], messages); });
    return log;
  };

  // Everything is opened first, so that a wrong file name fails before the long work.
  RecordStream queries = open_side(opt::queries, opt::group_for_by);
  const PairLog excluded = read_log(input[opt::exclude]);
  const PairLog chosen = read_log(input[opt::truth]);
  RecordStream candidates = open_side(opt::candidates, opt::group_from_by);

  const std::unique_ptr<Inferencer> inferencer = make_inferencer(model, input);
  const TextIndex index =
      TextIndex::build(candidates, {model, *inferencer, input[opt::excerpt]}, input, workers, messages);

  Answers answers{index, input, visit, Exclusions(excluded.pairs(index.ids(), workers.ranks, messages)),
                  std::vector(workers.threads.size(), TextSearch(index.candidates, index.profiler))};
  if (input.has(opt::truth))
    answers.truth.emplace(chosen.pairs(index.ids(), workers.ranks, messages), index.candidates, input,
                          messages);
  answers.is_one_file =
      any_rank(workers.ranks, workers.ranks.is_root() &&
                                  (extras.is_one_source || input[opt::queries] == input[opt::candidates] ||
                                   is_same_file(input[opt::queries], input[opt::candidates])));
  answers.shares_ids =
      queries.grouped() && ascii_lower(queries.group_column()) == ascii_lower(index.group_column);
  answer_all(queries, {model, *inferencer}, answers, workers);

  TruthResult result;
  run_on_root(workers.ranks, [&] { result = answers.finish(messages); });
  return result;
}

}  // namespace adlda
