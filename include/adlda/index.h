#pragma once

#include <chrono>
#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "adlda/model.h"

namespace adlda {

class LiveIndex;

struct Post {
  std::string id;
  std::string text;
  std::optional<std::chrono::sys_seconds> time{};
  std::string author{};  ///< The user who wrote it, and so is never offered it.
};

struct Click {
  std::string user;
  std::string item;  ///< The id of a post.
  std::optional<std::chrono::sys_seconds> time{};
};

/// A list is for a user's clicks, for a text, or for both.
struct Query {
  std::string user{};
  std::string text{};
  std::size_t top = default_matches;
  std::optional<std::vector<std::string>> allow{};  ///< If given, the only ids that the list may hold.
  double min_score = 0;
};

/// A post in a list, with the reasons why it is there.
struct Match {
  std::string id;
  double score = 0;
  std::vector<std::size_t> topics;     ///< The topics that add most to the score, the largest first.
  std::vector<std::string> words{};    ///< The words that add most, or characters if no word is shared.
  std::string category{};              ///< The name of the first of `topics`, if it has been named.
  std::string text{};                  ///< An excerpt, if the index was made with `--excerpt`.
  std::vector<std::string> because{};  ///< The ids of the user's clicked posts that add most.
  bool is_popular = false;             ///< Whether popularity adds more than all else.
};

struct IndexStatus {
  std::uint64_t posts = 0;
  std::uint64_t clicks = 0;
  std::string model;  ///< An id that changes with any change to the model.
};

/// Posts and clicks, to recommend from. Any threads may change and query it at once. A copy is another handle
/// to the same index. A call makes all of its changes, or none if it throws.
class Index {
 public:
  /// An empty index in memory.
  explicit Index(const Model& model);
  /// Uses a file of `adlda index` or of `save`. Each change is on disk when its call returns. Any processes
  /// may open one file, and each sees the others' changes by its next query.
  static Index open(const std::filesystem::path& path);
  /// Copies such a file into memory. Later changes do not reach the file.
  static Index load(const std::filesystem::path& path);
  /// Refuses to replace an index that has been changed in place and has posts or clicks that this one lacks,
  /// unless this one was loaded from it since.
  void save(const std::filesystem::path& path) const;

  Model model() const;
  /// Analyses all posts again. Until that is done, queries go on under the old model.
  void set_model(const Model& model, const OnWarning& on_warning = {});

  /// Each post takes the place of any with its id.
  void add(const std::vector<Post>& posts);
  /// A click on a post that has not arrived yet counts once it does. The weights of the score are learned
  /// again whenever the clicks have doubled.
  void click(const std::vector<Click>& clicks);
  /// Removes these posts with their clicks, and returns how many of them it had.
  std::size_t remove(const std::vector<std::string>& ids);
  /// Removes the posts and the clicks that have an earlier time.
  void expire(std::chrono::sys_seconds before);
  /// Learns the weights now.
  void learn();

  /// The best first.
  std::vector<Match> recommend(const Query& query) const;
  IndexStatus status() const;
  /// Those of the parts of the score, then `popular_half_life` in days and `own_half_life` in clicks.
  std::map<std::string, double> weights() const;

 private:
  friend struct Internals;
  explicit Index(std::shared_ptr<LiveIndex> live) : live_(std::move(live)) {}

  std::shared_ptr<LiveIndex> live_;
};

}  // namespace adlda
