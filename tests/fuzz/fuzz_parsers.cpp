// A libFuzzer target. ADLDA_PARSER names the parsers; any exception but InputError is a finding.
#include <sys/mman.h>
#include <unistd.h>

#include <cstdlib>
#include <functional>
#include <map>

#include "base/private_data.h"
#include "compat/plda_corpus.h"
#include "compat/vw_examples.h"
#include "corpus/corpus.h"
#include "corpus/source.h"
#include "corpus/text_options.h"
#include "io/line_reader.h"
#include "jobs/label_sample.h"
#include "jobs/mix_reading.h"
#include "jobs/new_text.h"
#include "logs/pairs.h"
#include "model/exchange/exchange.h"
#include "options/table.h"
#include "records/delta_log.h"
#include "records/label_cell.h"
#include "train/seeds.h"
#include "trends/trends_file.h"

namespace adlda {
namespace {

using Parser = std::function<void(const std::string& path)>;

constexpr std::size_t max_records = 1000;  // A header may claim many.

void drain(RecordReader& reader) {
  Record record;
  for (std::size_t left = max_records; left > 0 && reader.next(record); --left) record.clear();
}

Parser reader_of(Format format, bool no_header = false, std::optional<Quoting> quoting = {}) {
  return [=](const std::string& path) {
    Input options;
    options.paths = {path};
    options.set(opt::format, format);
    options.set(opt::no_header, no_header);
    if (quoting) options.set(opt::quoting, *quoting);
    options.set(opt::bad_records, BadRecords::empty);
    options.needs_ids = format == Format::tsv || format == Format::jsonl;
    if (no_header) options.set(opt::text_column, "1");
    if (format == Format::json) options.set(opt::id_column, "user.id");
    if (format == Format::jsonl || format == Format::mallet) options.set(opt::label_column, "label");
    Messages silence;
    // Two threads cut the rows and parse them apart, once the file's start has been read.
    static ThreadPool threads(2);
    SingleProcess alone;
    RecordStream records(open_source(options, {}, alone, silence).source, {alone, threads}, &silence);
    records.for_each_batch(1, [&](std::span<const RecordView>) {
      if (records.num_documents() > max_records) throw InputError("enough");
    });
  };
}

void tokenize_with_itself(const std::string& path) {
  Input options;
  options.set(opt::tokenizer, TokenizerChoice::weibo);
  options.set(opt::keep_function_words, true);
  Messages silence;
  for (const bool has_lists : {false, true}) {
    if (has_lists) {
      options.set(opt::dictionary, path);
      options.set(opt::stopwords, path);
    }
    const TextSettings settings = resolve_text_settings(options, {}, silence);
    Tokenizer tokenizer(settings.tokenizer);
    FileGuard guard;
    LineReader lines(path, guard);
    while (const auto line = lines.next()) tokenizer.tokens(*line);
  }
}

void read_as_old_tools(const std::string& path) {
  Messages silence;
  FileGuard guard;
  PldaCorpusReader plda(path, nullptr, guard, silence);
  drain(plda);
  VwExamples examples(path, {}, guard, silence);
  std::vector<Term> terms;
  for (std::string tag; examples.next(tag, terms);) {
  }
}

void read_times(const std::string& path) {
  Options options;
  options.set(opt::time_zone, "Asia/Shanghai");
  options.set(opt::year, 2020);
  TimeParser placed(options);
  FileGuard guard;
  LineReader lines(path, guard);
  while (const auto line = lines.next()) {
    const std::size_t tab = std::min(line->size(), line->find('\t'));
    try {
      Options own;
      if (tab + 1 < line->size()) own.set(opt::time_format, std::string(line->substr(tab + 1)));
      own.has(opt::time_format) ? TimeParser(own).parse(line->substr(0, tab)) : placed.parse(*line);
    } catch (const UnreadTime&) {
    }
  }
}

void read_as_pairs(const std::string& path) {
  Messages silence;
  SingleProcess alone;
  Input input;
  input.set(opt::clicks, path);
  input.set(opt::bad_records, BadRecords::empty);
  PairLog::read(input, opt::clicks, silence)
      .pairs(
          [](const auto& visit) {
            for (const char* id : {"1", "11", "a"}) visit(id);
          },
          alone, silence);
}

/// The whole way from raw posts to a corpus, learning words and looking for copies included.
void tokenize_posts(const std::string& path) {
  Messages silence;
  SingleProcess alone;
  ThreadPool threads(1);
  Input read;
  read.paths = {path};
  read.set(opt::bad_records, BadRecords::empty);
  read.set(opt::distinct, true);
  for (const TokenizerChoice choice :
       {TokenizerChoice::automatic, TokenizerChoice::weibo, TokenizerChoice::words}) {
    read.clear(opt::tokenizer);
    read.set(opt::tokenizer, choice);
    RecordStream records = read_new_text(read, {}, {alone, threads}, silence);
    load_corpus(records, {}, {alone, threads});
  }
}

void read_as_news(const std::string& path) {
  FileGuard guard;
  LineReader lines(path, guard);
  while (const auto line = lines.next()) headlines_in(without_private(value_without_private(*line)));
  load_history(path, guard);
}

void read_as_delta_log(const std::string& path) {
  static const std::filesystem::path table = [&] {
    std::string folder = std::filesystem::temp_directory_path() / "adlda-fuzz-XXXXXX";
    if (::mkdtemp(folder.data()) == nullptr) std::abort();
    std::filesystem::create_directory(folder + "/_delta_log");
    std::filesystem::create_symlink(path, folder + "/_delta_log/0.json");
    return folder;
  }();
  delta_parts(table, {});
}

void read_as_mixes(const std::string& path) {
  FileGuard guard;
  read_mixes(path, guard);
}

void read_as_seeds(const std::string& path) {
  SingleProcess alone;
  FileGuard guard;
  read_seeds(path, "UTF-8", guard, alone);
}

/// Each line is a cell of labels.
void read_as_labels(const std::string& path) {
  FileGuard guard;
  LineReader lines(path, guard, "UTF-8");
  LabelSample sample({"a"}, "b", false);
  while (const auto line = lines.next()) {
    const std::string cell = read_label_cell(*line, lines.place());
    for (const std::string_view text : {"one", "two"})
      sample.offer({0, {}, {}, cell + std::string(text), {}}, cell);
  }
  Messages silence;
  std::move(sample).resolve(silence);
}

const std::map<std::string, std::vector<Parser>> parsers{
    {"counted",
     {reader_of(Format::plda), reader_of(Format::ldac), reader_of(Format::mallet),
      reader_of(Format::fasttext)}},
    {"triples", {reader_of(Format::uci), reader_of(Format::mm)}},
    {"vw", {reader_of(Format::vw)}},
    {"tables",
     {reader_of(Format::csv), reader_of(Format::tsv), reader_of(Format::csv, false, Quoting::backslash),
      reader_of(Format::tsv, true), reader_of(Format::csv, true, Quoting::none)}},
    {"jsonl", {reader_of(Format::jsonl), read_as_mixes}},
    {"pairs", {read_as_pairs, read_as_delta_log}},
    {"times", {read_times, read_as_news}},
    {"seeds", {read_as_seeds}},
    {"labels", {read_as_labels}},
    {"json", {reader_of(Format::json)}},
    {"text", {reader_of(Format::tokens), reader_of(Format::files), tokenize_with_itself}},
    {"posts", {tokenize_posts}},
    {"imports",
     {[](const std::string& path) {
        FileGuard guard;
        import_counts(path, {}, guard);
      },
      [](const std::string& path) {
        FileGuard guard;
        import_plda(path, {}, guard);
      },
      [](const std::string& path) {
        FileGuard guard;
        import_vw(path, {}, guard);
      }}},
    {"drop-ins", {read_as_old_tools}}};

}  // namespace
}  // namespace adlda

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  static const int file = ::memfd_create("input", 0);
  if (::ftruncate(file, 0) != 0 || ::pwrite(file, data, size, 0) < 0) std::abort();
  for (const adlda::Parser& parse : adlda::parsers.at(std::getenv("ADLDA_PARSER"))) {
    try {
      parse("/proc/self/fd/" + std::to_string(file));
    } catch (const adlda::InputError&) {
    }
  }
  return 0;
}
