#pragma once

#include <atomic>
#include <deque>
#include <string>

#include "text/vocabulary.h"

namespace adlda {

/// Records which of the user's word lists match any word of the text. `see` is thread-safe.
class ListWatch {
 public:
  struct List {
    List(std::string option_and_file, Vocabulary listed)
        : name(std::move(option_and_file)), words(std::move(listed)) {}
    std::string name;
    Vocabulary words;
    std::atomic<bool> applies = false;
  };

  void see(std::string_view word) {
    for (List& list : lists) {
      if (!list.applies.load(std::memory_order_relaxed) && list.words.contains(word)) list.applies = true;
    }
  }

  std::deque<List> lists;
};

}  // namespace adlda
