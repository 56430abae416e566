#include "jobs/preparation.h"

#include "base/extensions.h"
#include "corpus/prepared.h"

namespace adlda {

std::uint64_t prepare_corpus(const ReadOptions& read, const TextOptions& text, const TextSettings* inherited,
                             const std::string& out, Workers workers, Messages& messages) {
  RecordStream records(read, text, inherited, workers, messages);
  std::optional<PreparedWriter> file;
  on_root(workers.ranks, [&] {
    warn_if_misnamed(out, "a prepared corpus", {}, messages);
    file.emplace(out, records.settings(), records.group_column());
  });
  std::vector<Tokenizer> tokenizers = records.make_tokenizers();
  records.map(
      1,
      [&](const RecordView& record, std::size_t worker, Bytes& result) {
        put_string(result, record.id);
        put_string(result, record.group);
        record.for_each_word(tokenizers[worker], [&](std::string_view word, double count) {
          put_string(result, word);
          put_amount(result, count);
        });
      },
      [&](std::span<const std::string_view> results) {
        for (const std::string_view result : results) {
          ByteReader in(result);
          const std::string_view id = in.string();
          const std::string_view group = in.string();
          file->add(id, group, in.rest());
        }
      });
  on_root(workers.ranks, [&] { file->commit(); });
  return records.num_documents();
}

}  // namespace adlda
