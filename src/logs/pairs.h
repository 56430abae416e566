#pragma once

#include <functional>
#include <string>

#include "base/communicator.h"
#include "base/plain_id.h"
#include "records/log_table.h"
#include "text/vocabulary.h"

namespace adlda {

/// A log of (user, item) pairs, as it was read. What a file without a header holds after its second column is
/// decided later, against the candidates' ids.
class PairLog {
 public:
  /// The file, folder or supplied log that `option` names. It is empty if the option is not given. Only a log
  /// of clicks has times.
  static PairLog read(const Input& input, const Option<std::string>& option, Messages& messages);

  const std::string& name() const { return name_; }
  /// Whether it has the column that the options name for the times.
  bool has_given_times() const { return has_given_times_; }

  /// Visits the pairs in the log's order, and then says in one line how it was read. `is_known` is
  /// true of the candidates' ids, by `plain_id`.
  using Visit =
      std::function<void(std::string_view user, std::string_view item, std::optional<Instant> time)>;
  void for_each(const std::function<bool(std::string_view)>& is_known, Messages& messages,
                const Visit& visit) const;

  /// Collective. Resolves rank 0's log, and gives the pairs to every rank.
  Pairs pairs(const ForEachId& candidates, Communicator& ranks, Messages& messages) const;

 private:
  class Reader;

  /// The rows of one file. Each is a user, an item and, without a header, the line's further cells.
  struct Part {
    std::span<const WordId> row(std::size_t index) const {
      return {cells.data() + starts[index], cells.data() + starts[index + 1]};
    }
    std::size_t size() const { return starts.size() - 1; }

    std::string file;
    LogColumns columns;
    bool is_numbered = false;
    std::vector<WordId> cells{};
    std::vector<std::size_t> starts{0};
    std::vector<Instant> times{};  // By row, if there is such a column.
  };

  struct FurtherColumns {
    std::vector<bool> has_items;  // By the place in a row.
    bool has_marks = false;       // In the third.
  };
  FurtherColumns further_columns(const Part& part, const std::function<bool(WordId)>& is_known,
                                 Messages& messages) const;
  Pairs resolve(const ForEachId& candidates, Messages& messages) const;

  std::string name_;
  bool has_given_times_ = false;
  std::vector<Part> parts_;
  Vocabulary values_;
  std::map<std::string, std::uint64_t> left_out_;  // The number of rows, by the reason.
};

/// Whether a cell such as 1, 0 or false says that its item was clicked. Nothing if it is no such mark.
std::optional<bool> mark_in(std::string_view cell);

}  // namespace adlda
