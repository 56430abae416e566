#pragma once

#include <string>
#include <vector>

#include "records/time_text.h"

namespace adlda {

/// A pattern of strptime(3) in which every field counts. strptime itself reads some and then ignores them.
class TimePattern {
 public:
  /// Throws InputError if a field would not count.
  explicit TimePattern(const std::string& pattern);

  /// Whether the whole of `text` fits. A time of day, a fraction or a zone may follow what the pattern names.
  bool read(TimeText& text) const;
  bool has_weekday() const { return has_weekday_; }

 private:
  std::vector<std::string> parts_;  // Split at each %Z, since the name of a zone is read apart.
  bool has_weekday_ = false;
};

}  // namespace adlda
