#pragma once

#include <chrono>
#include <cstddef>
#include <filesystem>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "adlda/model.h"

namespace adlda {

class Recommender;

struct Post {
  std::string id;
  std::string text;
  std::optional<std::chrono::sys_seconds> time{};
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
};

/// A post in a list, with the reasons why it is there.
struct Match {
  std::string id;
  double score = 0;
  std::vector<std::size_t> topics;     ///< The topics that add most to the score, the largest first.
  std::vector<std::string> words{};    ///< The words that add most.
  std::string category{};              ///< The name of the first of `topics`, if it has been named.
  std::string text{};                  ///< An excerpt, if the index stores any.
  std::vector<std::string> because{};  ///< The ids of the user's clicked posts that add most.
  bool is_popular = false;             ///< Whether popularity adds more than all else.
};

/// Posts and clicks in memory, to recommend from. Any threads may change and query it at once. A copy is
/// another handle to the same index.
class Index {
 public:
  explicit Index(const Model& model);
  /// Reads a file of `adlda index` or of `save` into memory. Later changes do not reach the file.
  static Index load(const std::filesystem::path& path);
  void save(const std::filesystem::path& path) const;

  Model model() const;

  /// Each post takes the place of any with its id. If one is bad, none is added.
  void add(const std::vector<Post>& posts);
  /// Add the clicked posts first: if the index lacks one, no click is added. The weights of the score are
  /// learned again whenever the clicks have doubled.
  void click(const std::vector<Click>& clicks);
  /// Removes these posts with their clicks, and returns how many of them it had.
  std::size_t remove(const std::vector<std::string>& ids);

  /// The best first.
  std::vector<Match> recommend(const Query& query) const;

 private:
  friend struct Internals;
  explicit Index(std::shared_ptr<Recommender> recommender) : recommender_(std::move(recommender)) {}

  std::shared_ptr<Recommender> recommender_;
};

}  // namespace adlda
