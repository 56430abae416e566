#include "jobs/indexing.h"

#include "base/strings.h"
#include "base/white_space.h"
#include "io/line_reader.h"
#include "io/own_files.h"
#include "jobs/inference.h"
#include "jobs/post_reading.h"
#include "records/time_zones.h"

namespace adlda {
namespace {

/// A spreadsheet may quote a line's one cell, or put empty ones after it.
std::string_view only_cell(std::string_view line) {
  line = line.substr(0, line.find_last_not_of(",;") + 1);
  return line.size() > 1 && line.starts_with('"') && line.ends_with('"') ? line.substr(1, line.size() - 2)
                                                                         : line;
}

std::vector<std::string> read_ids(const std::string& path, FileGuard& guard, Store& store) {
  std::vector<std::string> ids;
  LineReader lines(path, guard);
  while (const std::optional<std::string_view> line = lines.next()) {
    const std::string_view whole = trim(*line);
    if (const std::string_view id = store.has(whole) ? whole : only_cell(whole); !id.empty())
      ids.emplace_back(id);
  }
  return ids;
}

/// Applies all that the command asks for to `index`, in one transaction, and then learns the weights unless
/// it gives them.
void update_index(LiveIndex& index, std::shared_ptr<const TopicModel> model, const Input& input,
                  Workers workers, Messages& messages) {
  std::optional<Blend> fixed;
  if (input.has(opt::score_weights)) fixed = Blend::parse(input[opt::score_weights]);
  std::vector<std::string> removed;
  if (input.has(opt::removed_posts))
    removed = read_ids(input[opt::removed_posts], *input.guard, *index.store());
  IndexUpdate update = read_update(*index.store(), std::move(model), input, workers, messages);
  update.removed = removed;
  update.fixed_blend = fixed;
  update.expire_days = input[opt::expire];
  if (input.has(opt::stored_excerpt)) update.excerpt = input[opt::stored_excerpt];
  const std::size_t num_removed =
      index.write(std::move(update), workers.threads, messages, LiveIndex::Learning::none).num_removed;
  if (const std::size_t num_unknown = removed.size() - num_removed; num_unknown > 0)
    messages.warn(fmt::format("{} of the {} in {} removed nothing; each line must be the id of a post",
                              with_commas(num_unknown), counted(removed.size(), "line"),
                              input[opt::removed_posts]));
  if (!fixed) index.learn(workers.threads, messages);
}

/// An index may hold the only copy of its clicks, and forgetting one option would otherwise lose them.
void check_losses(const Input& input, Store& replacement, Messages& messages) {
  const std::string& out = input[opt::out];
  if (!is_index(out)) return;
  Losses lost;
  try {
    lost = losses_of(*open_store(out, Database::Kind::reading, index_settings(input)), replacement);
  } catch (const DamagedFile& error) {
    throw InputError(error.what(), "move it away, or name another output");
  }
  if (lost.clicks > 0 && !input.has(opt::older_index))
    throw InputError(
        fmt::format("{} holds {} that the new index would lack", out, counted(lost.clicks, "click")),
        fmt::format("add to it with {}, or delete it first", opt::older_index.set_to(out)));
  if (lost.clicks + lost.posts > 0)
    messages.warn(fmt::format("the new index lacks {} and {} of the one that it replaces at {}",
                              counted(lost.posts, "post"), counted(lost.clicks, "click"), out));
}

}  // namespace

IndexSettings index_settings(const Options& options) {
  return {inference_settings(options, MatchingModel::default_inference()),
          [zone = zone_named(options[opt::time_zone])](LocalTime time) {
            const absl::CivilSecond civil = absl::CivilSecond(1970) + time.time_since_epoch().count();
            return Instant(std::chrono::seconds(absl::ToUnixSeconds(absl::FromCivil(civil, zone))));
          }};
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

void check_time_column(const Options& options, const PairLog& log, bool posts_have_times) {
  if (!options.has(opt::time_column) || log.has_given_times() || posts_have_times) return;
  throw InputError(
      fmt::format("neither the posts nor any clicks have the column {}", excerpt(options[opt::time_column])),
      fmt::format("check {}", opt::time_column));
}

Input for_index(Input input, const std::string& time_zone, bool needs_ids) {
  input.needs_times = false;
  input.needs_ids = needs_ids;
  if (!input.has(opt::time_zone) && !time_zone.empty()) input.set(opt::time_zone, time_zone);
  return input;
}

IndexUpdate read_update(Store& store, std::shared_ptr<const TopicModel> model, const Input& given,
                        Workers workers, Messages& messages) {
  const IndexState state = store.state();
  Input input = for_index(given, state.time_zone, /*needs_ids=*/true);
  input.reads_authors = true;
  IndexUpdate update{.model = std::move(model)};
  if (given.has(opt::time_zone)) update.time_zone = given[opt::time_zone];

  const PairLog log = read_log(input, opt::clicks, workers.ranks, messages);
  if (!input.paths.empty()) {
    const std::shared_ptr<const TopicModel> reader = update.model ? update.model : store.model()->topics;
    RecordStream records = RecordStream::open(input, reader->text, workers, messages);
    update.posts = read_posts_to_store(records);
    update.group_column = records.group_column();
  }
  const bool has_times =
      std::ranges::any_of(update.posts, [](const StoredPost& post) { return post.time.has_value(); });
  // A program may add posts now, and later the clicks whose column it has named.
  const bool is_empty_file = !input.paths.empty() && update.posts.empty();
  if ((update.model || input.has(opt::clicks)) && !is_empty_file)
    check_time_column(input, log, update.posts.empty() ? state.has_post_times : has_times);
  if (state.has_post_times && !has_times && !update.posts.empty() &&
      (input.has(opt::time_column) || input.has(opt::expire)))
    messages.warn(
        fmt::format("the new posts have no times, so they will never expire; check {}", opt::time_column));

  if (!input.has(opt::clicks)) return update;
  Vocabulary new_ids;
  for (const StoredPost& post : update.posts) new_ids.add(plain_id(post.name()));
  const bool has_numbers = new_ids.contains("");
  const auto is_known = [&](std::string_view id) {
    // Posts without ids get their numbers only as they are written.
    const auto number = has_numbers ? parse_number<std::uint64_t>(id) : std::nullopt;
    return new_ids.contains(id) ||
           (number && *number > 0 && *number <= state.posts_ever + update.posts.size()) ||
           (state.posts > 0 && store.has(id));
  };
  log.for_each(is_known, messages,
               [&](std::string_view user, std::string_view item, std::optional<Instant> time) {
                 update.clicks.add(user, item, click_time(time));
               });
  return update;
}

void run_indexing(TopicModel topics, const Input& input, Workers workers, Messages& messages) {
  const std::string& out = input[opt::out];
  const bool has_older = input.has(opt::older_index);
  if (input.paths.empty() && !has_older)
    throw InputError("there are no posts to index",
                     fmt::format("name a corpus, or an index by {}", opt::older_index));
  check_log_options(input);
  const auto model = std::make_shared<const TopicModel>(std::move(topics));
  const IndexSettings settings = index_settings(input);

  IndexState written;
  if (has_older && is_same_file(input[opt::older_index], out)) {
    const std::shared_ptr<LiveIndex> index = LiveIndex::open(out, settings);
    update_index(*index, model, input, workers, messages);
    written = index->store()->state();
  } else {
    const std::shared_ptr<Store> older =
        has_older ? open_store(input[opt::older_index], Database::Kind::reading, settings) : nullptr;
    IndexDraft draft(out, *input.guard, older.get(), settings.inference);
    LiveIndex index(draft.store());
    update_index(index, model, input, workers, messages);
    check_losses(input, *draft.store(), messages);
    written = draft.store()->state();
    draft.publish();
  }
  messages.note(fmt::format("{} now holds {} and {}", out, counted(written.posts, "post"),
                            counted(written.clicks, "click")));
}

}  // namespace adlda
