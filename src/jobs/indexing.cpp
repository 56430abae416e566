#include "jobs/indexing.h"

#include "base/strings.h"
#include "io/shared_file.h"
#include "jobs/inference.h"
#include "jobs/post_reading.h"

namespace adlda {
namespace {

std::unique_ptr<Recommender> older_index(const TopicModel& model, const Input& input, Communicator& ranks) {
  std::unique_ptr<Recommender> index = load_index(input[opt::older_index], input, ranks);
  if (index->model()->fingerprint() != model.fingerprint() || index->model()->curation != model.curation)
    throw InputError(input[opt::older_index] + " was made with another model",
                     "name that model, or index all the posts afresh");
  input.guard->release(input[opt::older_index]);  // It may be written in place.
  return index;
}

void expire(Recommender& index, double days) {
  std::optional<Instant> now;
  {
    const Recommender::View view = index.view();
    now = view.candidates.present(days);
    if (const ClickTime clicked = view.clicks.present(); clicked != 0)
      now = std::max(now, std::optional(Instant(std::chrono::seconds(clicked))));
  }
  if (!now)
    throw InputError(fmt::format("{} needs times, but no post or click has one", opt::expire),
                     fmt::format("check {}", opt::time_column));
  index.expire(*now - std::chrono::round<std::chrono::seconds>(days * std::chrono::days(1)));
}

}  // namespace

auto fields_of(ClickBatch& batch) {
  auto& [users, clicks, unknown_items] = batch;
  return std::tie(users, clicks, unknown_items);
}

std::unique_ptr<Recommender> make_index(TopicModel model, const Options& options) {
  return std::make_unique<Recommender>(std::make_shared<TopicModel>(std::move(model)),
                                       inference_settings(options, Recommender::default_inference()));
}

std::unique_ptr<Recommender> load_index(const std::filesystem::path& path, const Input& input,
                                        Communicator& ranks) {
  std::unique_ptr<Recommender> index;
  read_on_all_ranks([&] { return source_of(path, *input.guard); }, Recommender::file_kind, ranks,
                    [&](FramedReader& file) {
                      index = Recommender::read(file,
                                                inference_settings(input, Recommender::default_inference()));
                    });
  return index;
}

PairLog read_log(const Input& input, const Option<std::string>& option, Communicator& ranks,
                 Messages& messages) {
  PairLog log;
  run_on_root(ranks, [&] { log = PairLog::read(input, option, messages); });
  return log;
}

void check_log_options(const Options& options) {
  for (const OptionSpec* option : opt::clicking.options) {
    if (options.has(*option) && !has_log(options))
      throw InputError(fmt::format("{} has no effect without a log", *option),
                       fmt::format("name one with {}", opt::clicks));
  }
}

void add_log(Recommender& index, const PairLog& log, const Options& options, Communicator& ranks,
             Messages& messages) {
  run_on_root(ranks, [&] {
    // With a half-life it may also be the queries', which are checked as they are read.
    if (!options.has(opt::time_column) || options.has(opt::half_life) || log.has_given_times()) return;
    const Recommender::View view = index.view();
    for (CandidateId candidate{}; candidate < view.candidates.end_id(); ++candidate) {
      if (view.candidates.time(candidate)) return;
    }
    throw InputError(fmt::format("neither the posts nor any clicks have the column {}",
                                 excerpt(options[opt::time_column])),
                     fmt::format("check {}", opt::time_column));
  });
  ClickBatch batch = make_on_root(ranks, [&] {
    return index.look_up_clicks(
        [&](const Vocabulary& ids, const auto& visit) { log.for_each(ids, messages, visit); });
  });
  if (const Vocabulary& unknown = batch.unknown_items; unknown.size() > 0)
    messages.warn(fmt::format("{} of {}, such as {}, {} no candidate's, so those clicks are left out",
                              counted(unknown.size(), "item"), log.name(), excerpt(unknown[word_at(0)]),
                              unknown.size() == 1 ? "is" : "are"));
  index.click(std::move(batch));
}

Input for_index(const Recommender& index, Input input, bool needs_ids) {
  input.needs_times = false;
  input.needs_ids = needs_ids;
  input.clock = index.clock();
  return input;
}

std::vector<ItemId> add_posts(Recommender& index, RecordStream& records, std::size_t excerpt_characters,
                              Messages& messages, bool has_integer_ids) {
  PostBatch posts;
  Vocabulary ids;
  std::size_t num_repeated = 0;
  const PostReader reader{index.analyzer(), excerpt_characters, index.metadata().num_posts};
  reader.read(records, Consumers::all_ranks, [&](const AnalyzedPost& post) {
    posts.entries.push_back(PostBatch::Entry::of(post));
    const std::size_t num_ids = ids.size();
    num_repeated += !post.has_group && to_index(ids.add(post.name)) < num_ids ? 1 : 0;
  });
  if (num_repeated > 0)
    messages.warn(fmt::format("{} of the file {} the id of an earlier one; a list holds an id once",
                              counted(num_repeated, "candidate"), num_repeated == 1 ? "has" : "have"));
  return index.add(std::move(posts), {records.group_column(), 0, excerpt_characters > 0, has_integer_ids});
}

void run_indexing(TopicModel model, const Input& input, Workers workers, Messages& messages) {
  if (input.paths.empty() && !input.has(opt::older_index))
    throw InputError("there are no posts to index",
                     fmt::format("name a corpus, or an index by {}", opt::older_index));
  run_on_all_ranks(workers.ranks, [&] { check_log_options(input); });
  const std::unique_ptr<Recommender> index =
      input.has(opt::older_index) ? older_index(std::exchange(model, TopicModel()), input, workers.ranks)
                                  : make_index(std::move(model), input);
  const Input posts = for_index(*index, input, /*needs_ids=*/true);
  PairLog log = read_log(posts, opt::clicks, workers.ranks, messages);
  if (!input.paths.empty()) {
    RecordStream records = RecordStream::open(posts, index->model()->text, workers, messages);
    add_posts(*index, records, input[opt::stored_excerpt], messages);
  }
  add_log(*index, std::exchange(log, PairLog()), input, workers.ranks, messages);
  if (input.has(opt::expire)) expire(*index, *input[opt::expire]);
  index->rebuild();
  index->learn(workers.threads, messages);
  index->save(input[opt::out], *input.guard);
  const Recommender::View view = index->view();
  messages.note(fmt::format("wrote {} and {} to {}", counted(view.candidates.size(), "candidate"),
                            counted(view.clicks.size(), "click"), input[opt::out]));
}

}  // namespace adlda
