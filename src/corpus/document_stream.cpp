#include "corpus/document_stream.h"

#include <algorithm>
#include <numeric>

namespace adlda {

DocumentStream::DocumentStream(const Documents& documents, std::optional<std::uint64_t> seed)
    : documents_(documents), random_(seed), blocks_(documents.num_blocks()) {
  std::iota(blocks_.rbegin(), blocks_.rend(), 0);
  if (random_) random_->shuffle(std::span(blocks_));
}

void DocumentStream::fill_window() {
  constexpr std::size_t window_blocks = 256;
  window_.clear();
  for (std::size_t i = 0; i < window_blocks && !blocks_.empty(); ++i, blocks_.pop_back())
    window_ += documents_.block(blocks_.back());
  std::vector<Term> terms;
  for (ByteReader in(window_); !in.done(); terms.clear()) {
    const std::size_t left = in.rest().size();
    append_terms(in, terms);
    places_.emplace_back(window_.size() - left, left - in.rest().size());
  }
  std::ranges::reverse(places_);
  if (random_) random_->shuffle(std::span(places_));
}

void DocumentStream::take(std::size_t count, Bytes& out) {
  for (; count > 0 && !(places_.empty() && blocks_.empty()); --count, places_.pop_back()) {
    if (places_.empty()) fill_window();
    out.append(window_, places_.back().first, places_.back().second);
  }
}

}  // namespace adlda
