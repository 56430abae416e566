#include "jobs/preparation.h"

#include "corpus/prepared.h"
#include "io/binary_kinds.h"
#include "jobs/new_text.h"

namespace adlda {
namespace {

/// The fields of a Record that are left once it is tokenized.
struct CountedRecord {
  std::string id;
  std::string group;
  Bytes counted;

  friend auto fields_of(CountedRecord& record) { return std::tie(record.id, record.group, record.counted); }
};

}  // namespace

void map_to_counted(RecordStream& records, const std::function<void(const Record&)>& keep) {
  records.map(
      sizeof(CountedRecord),
      [&](const RecordView& record, Tokenizer& tokenizer) {
        thread_local Record words;  // Its memory serves every record.
        words.clear();
        record.for_each_word(
            tokenizer, [&](std::string_view word, double count) { words.add(word, count); },
            [&] { words.add("", 1); });
        return CountedRecord{std::string(record.id), std::string(record.group), words.counted};
      },
      [&](std::span<CountedRecord> results) {
        Record record;
        for (CountedRecord& result : results) {
          std::tie(record.id, record.group, record.counted) = fields_of(result);
          keep(record);
        }
      },
      Consumers::root_meanwhile);
}

std::uint64_t prepare_corpus(const Input& input, const Inheritance& inherited, const std::string& out,
                             Workers workers, Messages& messages, const std::string& held_out) {
  constexpr std::uint64_t held_one_in = 10;
  RecordStream records = read_new_text(input, inherited, workers, messages);
  std::optional<PreparedWriter> file;
  std::optional<PreparedWriter> held;
  run_on_root(workers.ranks, [&] {
    warn_if_misnamed(out, "a prepared corpus", {}, messages);
    file.emplace(out, records.settings(), records.group_column(), *input.guard);
    if (!held_out.empty()) held.emplace(held_out, records.settings(), "", *input.guard);
  });
  std::uint64_t number = 0;
  map_to_counted(records, [&](const Record& record) {
    // One record of every ten, at a random position, so that a periodic input cannot bias the split.
    const bool is_held = held && number % held_one_in == combine(number / held_one_in) % held_one_in;
    ++number;
    (is_held ? held : file)->add(record.id, is_held ? "" : record.group, record.counted);
  });
  run_on_root(workers.ranks, [&] {
    if (held) held->commit();
    file->commit();
  });
  return records.num_documents();
}

}  // namespace adlda
