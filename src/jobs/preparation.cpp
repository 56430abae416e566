#include "jobs/preparation.h"

#include "corpus/prepared.h"
#include "io/binary_kinds.h"
#include "jobs/new_text.h"

namespace adlda {

void map_to_counted(RecordStream& records, const std::function<void(const Record&)>& keep) {
  records.map_bytes(
      1,
      [&](const RecordView& record, Tokenizer& tokenizer, Bytes& result) {
        Record counted;
        counted.id = record.id;
        counted.group = record.group;
        record.for_each_word(
            tokenizer, [&](std::string_view word, double count) { counted.add(word, count); },
            [&] { counted.add("", 1); });
        counted.write(result);
      },
      [&](std::span<const std::string_view> results) {
        Record counted;
        for (const std::string_view result : results) {
          ByteReader in(result);
          counted.read(in);
          keep(counted);
        }
      });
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
