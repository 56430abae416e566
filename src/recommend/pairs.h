#pragma once

#include <functional>
#include <string>
#include <unordered_map>
#include <unordered_set>

#include "base/communicator.h"
#include "records/log_rows.h"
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
  /// With no name, it is empty.
  explicit PairLog(std::string name = {}) : name_(std::move(name)) {}
  /// A file or a folder of them.
  static PairLog read(const std::string& path, const std::string& encoding, Messages& messages);

  /// Takes `cells` as the header, even if it has no recognized name.
  void add_header(std::span<const std::string> cells) { take_header(cells, true); }
  /// Titles, the header and the rows below it, in order.
  void add_row(std::span<const std::string> cells);

  /// Collective. Resolves rank 0's log, and gives the pairs to every rank.
  Pairs pairs(const ForEachId& candidates, Communicator& ranks, Messages& messages) const;

 private:
  struct Columns {
    std::size_t user = 0;
    std::size_t item = 1;
    std::optional<std::size_t> mark{};
    std::vector<bool> is_named{};  // By the header, as something other than an item.
  };

  bool take_header(std::span<const std::string> cells, bool is_certain = false);
  std::span<const WordId> row(std::size_t index) const {
    return {cells_.data() + row_starts_[index], cells_.data() + row_starts_[index + 1]};
  }
  std::size_t num_rows() const { return row_starts_.size() - 1; }
  std::vector<bool> item_columns(const Vocabulary& known, Columns& columns, Messages& messages) const;
  Pairs resolve(const ForEachId& candidates, Messages& messages) const;

  std::string name_;
  std::optional<Columns> header_;
  std::vector<std::string> header_cells_;
  Vocabulary values_;
  std::vector<WordId> cells_;
  std::vector<std::size_t> row_starts_{0};
};

}  // namespace adlda
