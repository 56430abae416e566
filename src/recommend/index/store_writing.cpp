#include <fmt/format.h>

#include "base/strings.h"
#include "model/model_file.h"
#include "recommend/index/store.h"
#include "recommend/index/stored_posts.h"

namespace adlda {
namespace {

/// `serials` is empty if the posts have none yet.
std::vector<PackedPosts> analyze_all(const Analyzer& analyzer, std::span<const StoredPost> posts,
                                     std::span<const std::int64_t> serials, ThreadPool& threads) {
  std::vector<PackedPosts> analyses(posts.size());
  for_each_in_runs(threads, posts.size(), [&](std::size_t at, std::size_t) {
    try {
      analyses[at] = analyze_stored(analyzer, posts[at], serials.empty() ? 0 : serials[at]);
    } catch (const InputError& error) {
      const std::string& name = posts[at].name();
      throw InputError(fmt::format("document {}: {}", excerpt(name.empty() ? std::to_string(at + 1) : name),
                                   error.what()));
    }
  });
  return analyses;
}

void warn_of_shown_categories(const TopicModel& before, const TopicModel& after, Messages& messages) {
  for (std::size_t index = 0; index < before.hidden_categories.size(); ++index) {
    const std::string_view name = before.hidden_categories[word_at(index)];
    if (!after.hidden_categories.contains(name))
      messages.warn(fmt::format(
          "the new model does not hide the category {}, so its posts are recommended again", excerpt(name)));
  }
}

}  // namespace

/// A model that is to take over, with its analyses of the stored posts so far.
struct Store::NewModel {
  NewModel(std::shared_ptr<const TopicModel> model, const InferenceSettings& inference) {
    write_model(*model, [&](std::string_view more) { bytes += more; });
    known = {fmt::format("{:016x}", hash_bytes(bytes)),
             std::make_shared<MatchingModel>(std::move(model), inference)};
  }

  /// Reads some of the posts that are still to be analysed. Returns false if there are none.
  bool read_more(sql::Connection& connection) {
    constexpr std::int64_t batch_size = 1 << 14;
    if (const std::int64_t now = read_state(connection).identity; std::exchange(identity, now) != now) {
      serials.clear();
      analyses.clear();
    }
    read_posts(connection, serials.empty() ? 0 : serials.back(), batch_size,
               [&](std::int64_t serial, StoredPost post) {
                 serials.push_back(serial);
                 unanalyzed.push_back(std::move(post));
               });
    return !unanalyzed.empty();
  }

  void analyze(ThreadPool& threads) {
    std::ranges::move(
        analyze_all(known.model->analyzer, unanalyzed, std::span(serials).last(unanalyzed.size()), threads),
        std::back_inserter(analyses));
    unanalyzed.clear();
  }

  void take_over(sql::Connection& connection, IndexState& state, ThreadPool& threads) {
    constexpr std::size_t piece_bytes = 1 << 20;
    while (read_more(connection)) analyze(threads);
    connection.script("DELETE FROM model; DELETE FROM analyses");
    for (std::size_t start = 0; start < bytes.size(); start += piece_bytes)
      connection.run("INSERT INTO model (bytes) VALUES (?)",
                     sql::Blob{std::string_view(bytes).substr(start, piece_bytes)});
    // Posts may have been removed since they were analysed.
    std::size_t at = 0;
    for (auto row = connection.query("SELECT serial FROM post_rows ORDER BY serial"); row.next();) {
      while (at < serials.size() && serials[at] != row.integer(0)) ++at;
      if (at == serials.size()) connection.damaged("its posts are out of order");
      write_analysis(connection, serials[at], analyses[at]);
    }
    state.model_id = known.id;
    state.model_bytes = bytes.size();
  }

  Bytes bytes;
  KnownModel known;
  std::int64_t identity = 0;
  std::vector<std::int64_t> serials;
  std::vector<PackedPosts> analyses;
  std::vector<StoredPost> unanalyzed;  // Those of the last serials.
};

void Store::commit(sql::Connection& connection, IndexState& state, const OnCommit& on_commit) {
  ++state.revision;
  write_state(connection, state);
  if (on_commit) on_commit(state.revision);
  connection.run("COMMIT");
  const std::lock_guard lock(mutex_);
  own_revision_ = {state.identity, state.revision};
}

void Store::edit_state(const std::function<void(IndexState&)>& edit, const OnCommit& on_commit) {
  const Database::Lease lease = database_.for_writing();
  lease->run("BEGIN IMMEDIATE");
  upgrade_tables(*lease);
  IndexState state = read_state(*lease);
  edit(state);
  commit(*lease, state, on_commit);
}

UpdateOutcome Store::write(IndexUpdate update, ThreadPool& threads, Messages& messages,
                           const OnCommit& on_commit) {
  const ForkBarrier barrier;
  const auto stop_if_asked = [&] {
    if (update.stop != nullptr && *update.stop) throw StoppedOnRequest("before the index was changed");
  };
  if (!update.keeps_all_versions) keep_latest_versions(update.posts, messages);
  std::optional<NewModel> next;
  if (update.model) next.emplace(update.model, inference_);
  if (const std::string before = next ? state().model_id : ""; next && before != next->known.id) {
    if (!before.empty()) warn_of_shown_categories(*model()->topics, *update.model, messages);
    while (next->read_more(*database_.for_reading())) {
      next->analyze(threads);
      stop_if_asked();
    }
  }

  for (;;) {
    const KnownModel used = next ? next->known : update.posts.empty() ? KnownModel() : known_model();
    std::vector<PackedPosts> analyses = used.model
                                            ? analyze_all(used.model->analyzer, update.posts, {}, threads)
                                            : std::vector<PackedPosts>();
    const Database::Lease lease = database_.for_writing();
    lease->run("BEGIN IMMEDIATE");
    upgrade_tables(*lease);
    IndexState state = read_state(*lease);
    const bool is_other_model = used.model && used.id != state.model_id;
    if (is_other_model && !next) continue;  // Another writer has changed the model in the meantime.
    if (is_other_model) next->take_over(*lease, state, threads);
    const UpdateOutcome outcome = write_update(*lease, state, update, analyses, threads, messages);
    stop_if_asked();
    commit(*lease, state, on_commit);

    if (next) remember(next->known);
    if (!database_.is_shared()) return outcome;
    // Until the log is emptied, both it and the file hold what was removed. If a long reader prevents that,
    // later writes try again without waiting.
    const std::chrono::milliseconds patience(outcome.has_removals ? 2000 : 0);
    const bool has_erased = outcome.has_removals || outcome.has_replacements;
    if (has_erased || has_remains_) has_remains_ = !lease->empty_write_ahead_log(patience);
    // Cached pages may hold copies of removed rows too, which the next change would write to the log.
    if (has_erased || is_other_model || update.posts.size() + update.clicks.clicks.size() > 10'000)
      lease->release_memory();
    return outcome;
  }
}

}  // namespace adlda
