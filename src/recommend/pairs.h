#pragma once

#include <functional>
#include <string>
#include <unordered_map>
#include <unordered_set>

#include "base/communicator.h"
#include "records/log_rows.h"
#include "records/times.h"
#include "text/vocabulary.h"

namespace adlda {

/// Normalizes an integer id that a spreadsheet wrote as 101.0 or 1.01E+02 to 101. Other ids stay as they are.
std::string plain_id(std::string_view id);

/// Candidates' ids by query id, all normalized by `plain_id`.
using Pairs = std::unordered_map<std::string, std::unordered_set<std::string>>;

/// Calls its argument with each candidate's id.
using ForEachId = std::function<void(const std::function<void(std::string_view)>&)>;

/// A raw log of (query, item) pairs. Which columns hold items is decided later, against the candidates' ids.
class PairLog {
 public:
  /// With no name, it is empty. A log of clicks has times, and its rows must be whole.
  enum class Kind { pairs, clicks };
  explicit PairLog(std::string name = {}, Options options = {}, Kind kind = Kind::pairs)
      : name_(std::move(name)), options_(std::move(options)), kind_(kind) {}
  /// A file or a folder of them.
  static PairLog read(const std::string& path, const Options& options, Messages& messages,
                      Kind kind = Kind::pairs);

  const std::string& name() const { return name_; }

  /// Takes `cells` as the header, even if it has no recognized name.
  void add_header(std::span<const std::string> cells) { take_header(cells, true); }
  /// Titles, the header and the rows below it, in order.
  void add_row(std::span<const std::string> cells, const FileLine& at);

  /// Visits the pairs in the log's order. `known` has the candidates' ids, by `plain_id`.
  using Visit =
      std::function<void(std::string_view user, std::string_view item, std::optional<LocalTime> time)>;
  void for_each(const Vocabulary& known, Messages& messages, const Visit& visit) const;

  /// Collective. Resolves rank 0's log, and gives the pairs to every rank.
  Pairs pairs(const ForEachId& candidates, Communicator& ranks, Messages& messages) const;

 private:
  struct Columns {
    std::size_t user = 0;
    std::size_t item = 1;
    std::optional<std::size_t> mark{};
    std::optional<std::size_t> time{};
    std::vector<bool> is_named{};  // By the header, as something other than an item.
  };

  bool take_header(std::span<const std::string> cells, bool is_certain = false);
  void check_click(std::span<const std::string> cells, const FileLine& at);
  std::span<const WordId> row(std::size_t index) const {
    return {cells_.data() + row_starts_[index], cells_.data() + row_starts_[index + 1]};
  }
  std::size_t num_rows() const { return row_starts_.size() - 1; }
  std::vector<bool> item_columns(const Vocabulary& known, Columns& columns, Messages& messages) const;
  Pairs resolve(const ForEachId& candidates, Messages& messages) const;

  std::string name_;
  Options options_;
  Kind kind_;
  std::shared_ptr<TimeParser> time_parser_;
  std::vector<LocalTime> times_;  // By row, if there is such a column.
  std::optional<Columns> header_;
  std::vector<std::string> header_cells_;
  Vocabulary values_;
  std::vector<WordId> cells_;
  std::vector<std::size_t> row_starts_{0};
};

}  // namespace adlda
