#include "recommend/index/live_index.h"

#include <fmt/format.h>
#include <malloc.h>

#include "base/machine.h"
#include "base/strings.h"
#include "io/own_files.h"
#include "recommend/clicks/learning.h"

namespace adlda {
namespace {

/// An index up to this weight loads in some tens of milliseconds, so a call may as well wait for that.
constexpr std::uint64_t small_index_weight = 60'000;
/// A writer loads a new replica, instead of keeping queries waiting, if its changes are more than one in this
/// many of the index and above the weight of a small one.
constexpr std::uint64_t bulk_one_in = 32;
/// A call learns the blend itself if it has brought more than one in this many of the clicks.
constexpr std::uint64_t learning_call_one_in = 8;

bool is_small(const IndexState& state) { return state.weight() <= small_index_weight; }

bool is_far_behind(const IndexState& seen, const IndexState& now) {
  const std::int64_t weight = 4 * (now.last_post - seen.last_post + now.last_removal - seen.last_removal) +
                              now.last_click - seen.last_click;
  return weight > static_cast<std::int64_t>(std::max(small_index_weight, now.weight() / bulk_one_in));
}

/// Messages to Python wait for the GIL, so they are kept until the locks have been released.
class KeptMessages final : public Messages {
 public:
  void note(const std::string& text) override { kept_.emplace_back(&Messages::note, text); }
  void warn(const std::string& text) override { kept_.emplace_back(&Messages::warn, text); }
  void pass_to(Messages& messages) const {
    for (const auto& [say, text] : kept_) (messages.*say)(text);
  }

 private:
  std::vector<std::pair<void (Messages::*)(const std::string&), std::string>> kept_;
};

/// Freeing a large recommender takes long, so this gives the queries that still use it time to end first.
void discard(std::shared_ptr<Recommender> recommender) {
  constexpr int max_pauses = 50;
  for (int pauses = 0; recommender.use_count() > 1 && pauses < max_pauses; ++pauses)
    std::this_thread::sleep_for(std::chrono::milliseconds(1));
  recommender.reset();
  ::malloc_trim(0);  // Otherwise glibc keeps the memory of the many small blocks.
}

}  // namespace

/// Lists a transaction's revision in `unreturned_` from its commit until this is destroyed.
class LiveIndex::OwnChange {
 public:
  explicit OwnChange(LiveIndex& index) : index_(index) {}
  OwnChange(const OwnChange&) = delete;
  OwnChange& operator=(const OwnChange&) = delete;
  ~OwnChange() {
    const std::lock_guard lock(index_.mutex_);
    if (entry_) index_.unreturned_.erase(*entry_);
  }

  Store::OnCommit on_commit() {
    return [this](std::int64_t revision) {
      const std::lock_guard lock(index_.mutex_);
      entry_ = index_.unreturned_.insert(revision);
    };
  }

 private:
  LiveIndex& index_;
  std::optional<std::multiset<std::int64_t>::iterator> entry_;
};

std::shared_ptr<LiveIndex> LiveIndex::create(std::shared_ptr<const TopicModel> model) {
  auto index = std::make_shared<LiveIndex>(
      std::make_shared<Store>(Database::Kind::memory, "", "the index", MatchingModel::default_inference()));
  ThreadPool alone(1);
  Messages silence;
  index->store_->write({.model = std::move(model)}, alone, silence);
  index->replica_ = Replica::load(*index->store_, alone);
  return index;
}

std::shared_ptr<LiveIndex> LiveIndex::open(const std::filesystem::path& path, const IndexSettings& settings) {
  auto index = std::make_shared<LiveIndex>(open_store(path, Database::Kind::live, settings));
  if (!index->store_->database().is_shared()) index->unconverted_ = std::filesystem::absolute(path);
  return index;
}

std::shared_ptr<LiveIndex> LiveIndex::load(const std::filesystem::path& path, const IndexSettings& settings) {
  std::shared_ptr<Store> source = open_store(path, Database::Kind::reading, settings);
  if (!source->database().is_shared()) return std::make_shared<LiveIndex>(std::move(source));
  auto index = std::make_shared<LiveIndex>(
      std::make_shared<Store>(Database::Kind::memory, "", path, settings.inference));
  source->database().for_reading()->copy_to(*index->store_->database().for_writing());
  index->store_->edit_state([&](IndexState& state) {
    index->origin_ = {std::exchange(state.identity, new_identity()), state.revision};
  });
  return index;
}

std::shared_ptr<Store> LiveIndex::store() {
  const ForkBarrier barrier;
  const std::lock_guard lock(mutex_);
  if (unconverted_ && is_index_database(*unconverted_)) {
    store_ = std::make_shared<Store>(Database::Kind::live, *unconverted_, store_->database().name(),
                                     store_->inference());
    unconverted_.reset();
  }
  return store_;
}

std::shared_ptr<Store> LiveIndex::writable_store() {
  const std::shared_ptr<Store> source = store();
  std::unique_lock lock(mutex_);
  const std::optional<std::filesystem::path> path = unconverted_;
  lock.unlock();
  FileGuard guard;
  if (path)
    IndexDraft(*path, guard, source.get(), source->inference())
        .publish(IndexDraft::Replaces::only_earlier_format);
  return store();
}

Replica LiveIndex::known() {
  const std::lock_guard lock(mutex_);
  return replica_;
}

bool LiveIndex::has_unseen_changes(const Replica& replica, Store::Revision revision) {
  if (revision.identity != replica.state.identity || revision.number < replica.state.revision) return true;
  const std::lock_guard lock(mutex_);
  for (std::int64_t number = replica.state.revision + 1; number <= revision.number; ++number) {
    if (!unreturned_.contains(number)) return true;
  }
  return false;
}

Replica LiveIndex::current() {
  const ForkBarrier barrier;
  if (const std::lock_guard lock(mutex_); background_error_)
    std::rethrow_exception(std::exchange(background_error_, nullptr));
  const Store::Revision revision = store()->revision();
  Replica replica = known();
  bool is_usable = replica.recommender != nullptr;
  if (is_usable && has_unseen_changes(replica, revision)) {
    is_usable = follow();
    replica = known();
  }
  if (!is_usable || !replica.recommender ||
      ((replica.is_outdated() || replica.is_worn) && is_small(replica.state))) {
    ThreadPool threads(core_budget());
    reload(threads,
           [&](const Replica& now) { return !now.recommender || now.recommender == replica.recommender; });
    return current();
  }
  if (replica.is_outdated() || replica.is_worn) renew_in_background();
  return replica;
}

bool LiveIndex::follow() {
  const std::lock_guard turn(following_);
  Replica replica = known();
  try {
    if (!replica.recommender || !replica.follow(*store(), /*is_queried=*/true)) return false;
  } catch (const std::bad_alloc&) {  // It may hold half of the changes.
    const std::lock_guard lock(mutex_);
    replica_ = {};
    throw;
  }
  const std::lock_guard lock(mutex_);
  replica_ = std::move(replica);
  return true;
}

bool LiveIndex::install(Replica fresh) {
  // Queries may need the lock, so most of the catching up is done before taking it.
  if (!fresh.follow(*store(), /*is_queried=*/false)) return false;
  {
    const std::lock_guard turn(following_);
    if (!fresh.follow(*store(), /*is_queried=*/false)) return false;
    const std::lock_guard lock(mutex_);
    std::swap(replica_, fresh);
  }
  discard(std::move(fresh.recommender));
  return true;
}

void LiveIndex::reload(ThreadPool& threads, const std::function<bool(const Replica&)>& is_needed) {
  const std::lock_guard turn(reloading_);
  while (is_needed(known()) && !install(Replica::load(*store(), threads))) {
  }
}

void LiveIndex::renew_in_background() {
  renewal_.start([this] {
    try {
      ThreadPool alone(1);  // The other cores are left to the queries.
      reload(alone, [](const Replica& now) { return now.is_outdated() || now.is_worn; });
    } catch (const std::exception&) {
      const std::lock_guard lock(mutex_);
      background_error_ = std::current_exception();
    }
  });
}

void LiveIndex::catch_up_after_writing(ThreadPool& threads, bool waits_for_model) {
  if (!known().recommender) return;
  const IndexState written = store()->state();
  const auto needs_loading = [&](const Replica& replica) {
    return is_far_behind(replica.state, written) ||
           (waits_for_model && (replica.model_id != written.model_id || replica.blend != written.blend));
  };
  if (needs_loading(known())) reload(threads, needs_loading);
  if (!follow()) return;  // The next query loads it.
  if (const Replica replica = known(); !replica.is_outdated() && !replica.is_worn) return;
  if (!is_small(written)) return renew_in_background();
  reload(threads, [](const Replica& now) { return now.is_outdated() || now.is_worn; });
}

UpdateOutcome LiveIndex::write(IndexUpdate update, ThreadPool& threads, Messages& messages,
                               Learning learning) {
  KeptMessages kept;
  UpdateOutcome outcome;
  {
    const ForkBarrier barrier;
    const bool waits_for_model = update.model || update.fixed_blend;
    const std::size_t num_clicks = update.clicks.clicks.size();
    OwnChange change(*this);
    outcome = writable_store()->write(std::move(update), threads, kept, change.on_commit());
    // The change is on disk. An error from here on must not make the caller think otherwise and repeat it.
    try {
      const bool learns = outcome.is_due_to_learn && learning != Learning::none;
      const IndexState state = learns ? store()->state() : IndexState();
      if (learns && (is_small(state) || num_clicks * learning_call_one_in > state.clicks)) {
        learn_on_copy(threads, kept, /*overrides_fixed=*/false);
      } else if (learns) {
        learn_in_background();
      }
      catch_up_after_writing(threads, waits_for_model);
    } catch (const std::exception& error) {
      kept.warn(std::string("the change is stored, but then: ") + error.what());
    }
  }
  kept.pass_to(messages);
  return outcome;
}

void LiveIndex::learn_in_background() {
  is_due_to_learn_ = true;
  learner_.start([this] {
    ThreadPool alone(1);
    Messages silence;
    while (is_due_to_learn_.exchange(false)) learn_on_copy(alone, silence, /*overrides_fixed=*/false);
  });
}

void LiveIndex::learn(ThreadPool& threads, Messages& messages) {
  KeptMessages kept;
  {
    const ForkBarrier barrier;
    if (store()->state().clicks > 0) learn_on_copy(threads, kept, /*overrides_fixed=*/true);
  }
  kept.pass_to(messages);
}

void LiveIndex::learn_on_copy(ThreadPool& threads, Messages& messages, bool overrides_fixed) {
  Replica copy = Replica::load(*store(), threads);
  LearnedBlend learned;
  {
    const Recommender::View view = copy.recommender->view();
    if (view.clicks.size() == 0) return;
    learned = learn_blend(view.candidates, view.clicks, threads, [&] { learner_.stop_if_unwanted(); });
    messages.note(learned.summary);
  }
  OwnChange change(*this);
  writable_store()->edit_state(
      [&](IndexState& state) {
        if (state.blend.is_given && !overrides_fixed) return;
        state.blend = learned.blend;
        state.clicks_learned = std::max(state.clicks_learned, std::min(state.clicks, copy.state.clicks));
      },
      change.on_commit());
  // The copy is as good as a new replica, unless the model has changed since it was loaded.
  if (const std::lock_guard turn(reloading_);
      known().recommender && copy.model_id == store()->state().model_id)
    install(std::move(copy));
  catch_up_after_writing(threads, /*waits_for_model=*/true);
}

void LiveIndex::save(const std::filesystem::path& path, FileGuard& guard) {
  const std::shared_ptr<Store> source = store();
  // Copying a shared file onto itself would drop what others write in the meantime.
  if (source->database().is_shared() && is_same_file(path, source->database().path())) return;
  IndexDraft draft(path, guard, source.get(), source->inference());
  if (is_index_database(path)) {
    Store target(Database::Kind::reading, path, path, source->inference());
    const Store::Revision revision = target.revision();
    const Losses lost =
        revision.number == 0 || revision == origin_ ? Losses() : losses_of(target, *draft.store());
    if (lost.posts + lost.clicks > 0)
      throw InputError(fmt::format("{} has been changed in place, and holds {} and {} that this index lacks",
                                   path.string(), counted(lost.posts, "post"), counted(lost.clicks, "click")),
                       "open that file to change it, save under another name, or delete it first");
  }
  draft.publish();
}

}  // namespace adlda
