#pragma once

#include "recommend/index/database.h"
#include "recommend/index/update.h"
#include "recommend/recommender.h"

namespace adlda {

/// The lasting part of an index: its posts and clicks, its model, and that model's analyses of the posts. Any
/// threads may use it at once. It gives messages while it holds locks, so they must go where nothing waits.
class Store {
 public:
  /// Opens a file that is an index, or makes an empty one in memory or in an empty draft. The first update of
  /// that must have a model. `inference` is for all posts and queries that this object analyses.
  Store(Database::Kind kind, const std::filesystem::path& path, const std::string& name,
        const InferenceSettings& inference);

  Database& database() { return database_; }
  const InferenceSettings& inference() const { return inference_; }

  struct Revision {
    std::int64_t identity;
    std::int64_t number;

    bool operator==(const Revision&) const = default;
  };
  /// This is quick, and never waits for a writer unless the file is on a network.
  Revision revision();
  IndexState state();
  std::shared_ptr<const MatchingModel> model();

  /// What is read from one revision.
  struct Reading {
    IndexState state;
    std::shared_ptr<const MatchingModel> model;  // The one that has analysed the posts of `changes`.
    Changes changes;
  };
  Reading read_all();
  /// The changes since the state `seen`, for a reader that has `model` under the id `model_id`. If the index
  /// has another model by now, the reader gets only the newest posts. Returns nothing if it must read all
  /// again.
  std::optional<Reading> read_since(const IndexState& seen, const std::shared_ptr<const MatchingModel>& model,
                                    const std::string& model_id);

  /// Whether a post or a group has this plain id.
  bool has(std::string_view item);
  /// Gives each match that has no text the first `characters` of its latest post.
  void add_excerpts(std::span<Match> matches, std::size_t characters);
  /// Those who have clicked, in the order of their first clicks.
  Vocabulary users();
  /// Reads every page and row, and throws DamagedFile if any is wrong.
  void verify();

  /// Called with a transaction's revision just before its commit.
  using OnCommit = std::function<void(std::int64_t revision)>;
  /// The update is on disk when this returns, or else none of it is. Texts are analysed before the
  /// transaction begins, so other writers wait only for the writing.
  UpdateOutcome write(IndexUpdate update, ThreadPool& threads, Messages& messages,
                      const OnCommit& on_commit = {});
  /// Changes only the state.
  void edit_state(const std::function<void(IndexState&)>& edit, const OnCommit& on_commit = {});

 private:
  struct NewModel;
  struct KnownModel {
    std::string id;
    std::shared_ptr<const MatchingModel> model;
  };

  /// The model of `state`, which must be that of the open transaction.
  KnownModel model_in(sql::Connection& connection, const IndexState& state);
  KnownModel known_model();
  void remember(KnownModel known);
  void commit(sql::Connection& connection, IndexState& state, const OnCommit& on_commit);

  Database database_;
  InferenceSettings inference_;
  std::mutex mutex_;  // For the next two members.
  KnownModel known_;
  Revision own_revision_{};  // The last that this object wrote.
  /// Whether removed rows may still be in the write-ahead log. Only the holder of the writer's lease uses it.
  bool has_remains_ = false;
};

}  // namespace adlda
