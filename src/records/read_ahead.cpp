#include "records/read_ahead.h"

#include <condition_variable>
#include <deque>
#include <mutex>
#include <thread>
#include <utility>

namespace adlda {
namespace {

class ReadAhead final : public RecordReader, private Messages {
 public:
  ReadAhead(OpenRecords open, std::size_t max_bytes, Messages& messages)
      : max_chunks_(1 + max_bytes / chunk_bytes),
        messages_(messages),
        thread_([this, opener = std::move(open)] { produce(opener); }) {}
  ReadAhead(const ReadAhead&) = delete;
  ReadAhead& operator=(const ReadAhead&) = delete;

  ~ReadAhead() override {
    std::unique_lock lock(mutex_);
    is_unwanted_ = true;
    lock.unlock();
    changed_.notify_one();
    thread_.join();
  }

  bool next(Record& record) override {
    while (unread_.done()) {
      if (taken_.then) std::exchange(taken_.then, nullptr)();
      if (taken_.is_last) return false;
      take();
    }
    record.read(unread_);
    return true;
  }

 private:
  static constexpr std::size_t chunk_bytes = std::size_t{256} << 10;

  struct Chunk {
    Bytes records;
    std::function<void()> then;  // Run after the records: emits a message, or throws.
    bool is_last = false;
  };

  void note(const std::string& text) override {
    give([this, text] { messages_.note(text); });
  }
  void warn(const std::string& text) override {
    give([this, text] { messages_.warn(text); });
  }

  void produce(const OpenRecords& open) {
    try {
      const std::unique_ptr<RecordReader> reader = open(*this);
      for (Record record; reader->next(record); record.clear()) {
        record.write(filling_);
        if (filling_.size() >= chunk_bytes && !give(nullptr)) return;
      }
      give(nullptr, true);
    } catch (...) {
      give([error = std::current_exception()] { std::rethrow_exception(error); }, true);
    }
  }

  /// Queues the current chunk. False once the consumer has gone.
  bool give(std::function<void()> then, bool is_last = false) {
    std::unique_lock lock(mutex_);
    changed_.wait(lock, [&] { return is_unwanted_ || chunks_.size() < max_chunks_; });
    chunks_.push_back({std::exchange(filling_, {}), std::move(then), is_last});
    changed_.notify_one();
    return !is_unwanted_;
  }

  void take() {
    std::unique_lock lock(mutex_);
    changed_.wait(lock, [&] { return !chunks_.empty(); });
    taken_ = std::move(chunks_.front());
    chunks_.pop_front();
    changed_.notify_one();
    unread_ = ByteReader(taken_.records);
  }

  std::size_t max_chunks_;
  Messages& messages_;
  Bytes filling_;  // Used only by the reading thread.
  Chunk taken_;    // This and `unread_` are used only by the caller's thread.
  ByteReader unread_{std::string_view()};

  std::mutex mutex_;
  std::condition_variable changed_;
  std::deque<Chunk> chunks_;
  bool is_unwanted_ = false;
  std::thread thread_;
};

}  // namespace

std::unique_ptr<RecordReader> read_ahead(OpenRecords open, std::size_t max_bytes, Messages& messages) {
  return std::make_unique<ReadAhead>(std::move(open), max_bytes, messages);
}

}  // namespace adlda
