#include "corpus/documents.h"

namespace adlda {

void Documents::add(std::span<const Term> terms) {
  if (size_++ % block_size == 0) {
    block_ends_.emplace_back();
    if (storage_ == Storage::disk && rest_.size() >= std::size_t{256} << 10) {
      if (!file_) file_ = File::temporary();
      file_->write(rest_);
      spilled_ += rest_.size();
      rest_.clear();
    }
  }
  put_terms(rest_, terms);
  block_ends_.back() = spilled_ + rest_.size();
}

Bytes Documents::block(std::size_t index) const {
  const std::uint64_t start = index == 0 ? 0 : block_ends_[index - 1];
  const std::size_t size = block_ends_[index] - start;
  return start < spilled_ ? file_->read_at(start, size) : rest_.substr(start - spilled_, size);
}

}  // namespace adlda
