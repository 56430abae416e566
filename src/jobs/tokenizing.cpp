#include "corpus/corpus.h"
#include "jobs/new_text.h"
#include "jobs/preparation.h"
#include "model/shared_model.h"
#include "records/record_spool.h"

namespace adlda {
namespace {

/// A space inside a dictionary's word would read as the end of a token. A count is rounded up.
void append_token(std::string& line, std::string_view word, double count) {
  for (std::uint64_t done = 0; static_cast<double>(done) < count; ++done) {
    if (!line.empty()) line += ' ';
    line += word;
    if (word.find(' ') != std::string_view::npos)
      std::replace(line.end() - std::ssize(word), line.end(), ' ', '_');
  }
}

void print_lines(std::span<const std::string> lines) {
  std::string joined;
  for (const std::string& line : lines) (joined += line) += '\n';
  File::standard_output().write(joined);
}

/// Filters, duplicates and groups are known only after the whole input is read. So rank 0 spools the tokens
/// twice: once to load a corpus as training does, and once to print the tokens that this corpus keeps.
class FilteredTokens {
 public:
  FilteredTokens(RecordStream& records, Workers workers) : ranks_(workers.ranks) {
    const std::string group_column = records.group_column();
    auto to_load = std::make_unique<RecordSpool>();
    map_to_counted(records, [&](const Record& record) {
      to_load->add(record);
      to_print_.add(record);
    });
    TextSettings settings = records.settings();
    settings.tokenizer.learns_words = false;
    RecordStream counted(Source::of(std::move(to_load), std::move(settings), group_column), workers);
    // The default is one shard, which is rank 0's.
    corpus_.emplace(load_corpus(counted, {.storage = Storage::disk}, workers));
    is_grouped_ = counted.grouped();
  }

  void print() {
    run_on_root(ranks_, [&] {
      std::vector<std::string> lines;  // From the document `first` on.
      std::size_t first = 0;
      const auto flush = [&] {
        print_lines(lines);
        first += std::exchange(lines, {}).size();
      };
      DocumentNumbers numbers;
      for (Record record; to_print_.next(record);) {
        const std::uint64_t document = numbers.of(is_grouped_ ? record.group : "");
        if (document == first + lines.size()) lines.emplace_back();
        if (!corpus_->is_left_out(0, document)) append_kept(record, lines[document - first]);
        if (!is_grouped_ && lines.size() == lines_at_once) flush();
      }
      flush();
    });
  }

 private:
  static constexpr std::size_t lines_at_once = 4096;

  void append_kept(const Record& record, std::string& line) const {
    for (ByteReader in(record.counted); !in.done();) {
      const std::string_view word = in.string();
      const double count = in.amount();
      if (corpus_->lexicon.words.contains(word)) append_token(line, word, count);
    }
  }

  Communicator& ranks_;
  RecordSpool to_print_;
  std::optional<Corpus> corpus_;
  bool is_grouped_ = false;
};

/// Whoever asks for tokens wants those of every text, unless they say otherwise.
Input keeping_copies(Input input) {
  if (!input[opt::distinct]) input.set(opt::keep_copies, true);
  return input;
}

}  // namespace

void print_tokens(const Input& input, Workers workers, Messages& messages) {
  std::optional<TextSettings> inherited;
  // Only the model's tokenizer is taken, since its filters were for its own corpus.
  if (input.has(opt::model))
    inherited = TextSettings{load_model(input[opt::model], *input.guard, workers.ranks).text.tokenizer};
  RecordStream records =
      read_new_text(keeping_copies(input), {inherited ? &*inherited : nullptr}, workers, messages);
  const TextSettings& settings = records.settings();
  if (records.grouped() || settings.has_filters()) return FilteredTokens(records, workers).print();
  constexpr std::size_t line_bytes = 200;
  records.map(
      line_bytes,
      [&](const RecordView& record, Tokenizer& tokenizer) {
        std::string line;
        line.reserve(record.text.size());
        record.for_each_word(tokenizer,
                             [&](std::string_view word, double count) { append_token(line, word, count); });
        return line;
      },
      print_lines, Consumers::root_meanwhile);
}

}  // namespace adlda
