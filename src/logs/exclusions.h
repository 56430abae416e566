#pragma once

#include <fmt/format.h>

#include "logs/pairs.h"
#include "options/table.h"

namespace adlda {

/// The pairs that no list may hold.
class Exclusions {
 public:
  explicit Exclusions(Pairs pairs) : pairs_(std::move(pairs)) {}

  /// A test of whether a candidate's id is excluded for `query`. Thread-safe.
  auto of(std::string_view query) const {
    return [this, items = pairs_.find(plain_id(query))](std::string_view candidate) {
      return items != pairs_.end() && items->second.contains(plain_id(candidate));
    };
  }

  void see_query(std::string_view query) { is_used_ = is_used_ || pairs_.contains(plain_id(query)); }

  /// A log that names none of the queries seen most likely has its columns in the wrong order.
  void warn_if_unused(const Options& options, Messages& messages) const {
    if (is_used_ || !options.has(opt::exclude)) return;
    messages.warn(fmt::format("no line of {} starts with an id of {}, so nothing was left out",
                              options[opt::exclude], options[opt::queries]));
  }

 private:
  Pairs pairs_;
  bool is_used_ = false;
};

}  // namespace adlda
