#include <fmt/format.h>

#include "base/random.h"
#include "corpus/record_stream.h"
#include "support/catch.h"
#include "support/fixtures.h"

namespace adlda {
namespace {

/// Each record, message and error of a job, in words.
struct Transcript final : Messages {
  Transcript(const Input& input, std::size_t num_threads, Consumers consumers = Consumers::root) {
    SingleProcess alone;
    ThreadPool threads(num_threads);
    try {
      RecordStream(open_source(input, {}, alone, *this).source, {alone, threads}, this)
          .map(
              100,
              [](const RecordView& record, Tokenizer&) {
                const auto time = record.time<Instant>().value_or(Instant()).time_since_epoch().count();
                return fmt::format("{}|{}|{}|{}|{}|{}", record.name(), record.text, record.counted, time,
                                   record.label, record.error);
              },
              [&](std::span<std::string> batch) {
                records.insert(records.end(), batch.begin(), batch.end());
              },
              consumers);
    } catch (const InputError& error) {
      records.emplace_back(error.what());
    }
  }
  void warn(const std::string& text) override { warnings.push_back(text); }

  std::vector<std::string> records;
  std::vector<std::string> warnings;
};

/// One thread reads a file from its start to its end. Several parse the rows that were cut from it.
Transcript check_alike(const Input& input) {
  Transcript whole(input, 1);
  const Transcript cut(input, 3);
  const auto [of_whole, of_cut] = std::ranges::mismatch(whole.records, cut.records);
  CHECK((of_whole == whole.records.end() ? "" : *of_whole) == (of_cut == cut.records.end() ? "" : *of_cut));
  CHECK(whole.warnings == cut.warnings);
  return whole;
}

/// Well-formed rows, which are read before any is cut, and then `rest`.
Input file_of(const TemporaryFolder& folder, const std::string& name, std::string text, std::string_view row,
              std::string_view rest) {
  for (int count = 0; count < 300; ++count) text += row;
  Input input;
  input.paths = {folder.write(name, text.append(rest))};
  return input;
}

std::string random_text(std::span<const std::string_view> pieces, std::size_t count, std::uint64_t seed) {
  RandomStream random(seed);
  std::string text;
  while (count-- > 0) text += pieces[random.below(pieces.size())];
  return text;
}

}  // namespace

TEST_CASE("a table is cut exactly where one reader would end its rows", "[corpus]") {
  const char separator = GENERATE(',', '\t');
  const auto quoting =
      GENERATE(std::optional<Quoting>(), Quoting::standard, Quoting::backslash, Quoting::none);
  const BadRecords bad_records = GENERATE(BadRecords::empty, BadRecords::stop);
  const std::uint64_t seed = GENERATE(range(0, 12));
  constexpr std::array<std::string_view, 16> pieces{"1,plain\n",
                                                    "2,\"two\nlines\"\n",
                                                    "3,\"a \"\"quote\"\"\"\r\n",
                                                    "4,\"",
                                                    "\"",
                                                    "\"\n",
                                                    ",",
                                                    "\n",
                                                    "\\\"",
                                                    "\\",
                                                    "word",
                                                    " ",
                                                    "\xFF",
                                                    "id,text\n",
                                                    "5,x\n",
                                                    "\"6\n\",\"\n7,y\n\"\n"};
  std::string rest = random_text(pieces, 2000, seed);
  std::ranges::replace(rest, ',', separator);
  const TemporaryFolder folder;
  Input input = file_of(folder, separator == ',' ? "a.csv" : "a.tsv", fmt::format("id{}text\n", separator),
                        fmt::format("0{}a b\n", separator), rest);
  input.set(opt::bad_records, bad_records);
  if (quoting) input.set(opt::quoting, *quoting);
  CAPTURE(separator, seed);
  CHECK(check_alike(input).records.size() > (bad_records == BadRecords::empty ? 600 : 300));
}

TEST_CASE("cut lines and JSON give the records and errors of one reader", "[corpus]") {
  struct Sample {
    std::string name, start, row;
    std::vector<std::string_view> pieces;
  };
  const Sample sample = GENERATE(
      Sample{"a.txt", "", "a b\n", {"x y\n", "\n", "__label__z w\n", "\xFF", "\r\n", "\xEF\xBB\xBF"}},
      Sample{"b.txt", "", "__label__a b\n", {"x y\n", "__label__z w\n"}},
      Sample{"a.vw", "", "| a\n", {"'t| x:2\n", "\n", "no bar\n", "| y:z\n"}},
      Sample{"a.plda", "", "a 1\n", {"x 2\n", "# comment\n", "\n", "odd\n"}},
      Sample{"a.mallet", "", "n l a\n", {"m k x y\n", "\n", "alone\n"}},
      Sample{"a.jsonl",
             "",
             "{\"text\": \"a\"}\n",
             {"{\"text\": \"x\", \"id\": 7}\n", "\n", "{", "{\"id\": 1}\n"}},
      Sample{"a.json",
             "[",
             "{\"text\":\n\"a\"},\n",
             {"{\"text\":\n\"}x\"},", "\n", "7,", "{\"id\": 1},", "]["}});
  const TemporaryFolder folder;
  Input input = file_of(folder, sample.name, sample.start, sample.row, random_text(sample.pieces, 3000, 1));
  const BadRecords bad_records = GENERATE(BadRecords::empty, BadRecords::stop);
  input.set(opt::bad_records, bad_records);
  CAPTURE(sample.name);
  CHECK(check_alike(input).records.size() > (bad_records == BadRecords::empty ? 1000 : 300));
}

TEST_CASE("a date far into a file fixes the order of day and month for the rest of it", "[corpus]") {
  std::string rest = "25/02/2020,x\n";
  for (int count = 0; count < 3000; ++count) rest += "03/02/2020,x\n";
  const TemporaryFolder folder;
  Input input = file_of(folder, "a.csv", "date,text\n", "2020-02-01,a\n", rest + "02/26/2020,x\n");
  input.set(opt::time_column, "date");
  const std::vector<std::string> records = check_alike(input).records;
  REQUIRE(records.size() == 3302);
  CHECK(records[3300] == "3301|x||1580688000||");  // The third of February.
  CHECK_THAT(records.back(),
             contains("a.csv:3303: the time '02/26/2020' has its day and month in another order"));
}

TEST_CASE("a skipped date leaves the order of day and month as it was", "[corpus]") {
  const TemporaryFolder folder;
  Input input = file_of(folder, "a.csv", "date,text\n", "25/02/2020,a\n", "02/26/2020,x\n03/02/2020,x\n");
  input.set(opt::time_column, "date");
  input.set(opt::bad_records, BadRecords::empty);
  CHECK(check_alike(input).records.back() == "302|x||1580688000||");
}

TEST_CASE("no warning is given about a row after the one that stops the job", "[corpus]") {
  const TemporaryFolder folder;
  const Input input = file_of(folder, "a.tsv", "id\ttext\n", "1\ta\n", "short\n2\t\"a\n3\tb\"\n");
  CHECK(check_alike(input).warnings.empty());
}

TEST_CASE("parts that are read side by side come in their order", "[corpus]") {
  constexpr std::size_t rows = 4000;
  const std::array<std::string, 3> kinds{"txt", "csv", "jsonl"};
  const TemporaryFolder folder;
  std::vector<std::string> expected;
  for (std::size_t part = 0; part < 12; ++part) {
    const std::string& kind = kinds.at(part % kinds.size());
    std::string text = kind == "csv" ? "text\n" : "";
    for (std::size_t row = part * rows; row < (part + 1) * rows; ++row) {
      text += kind == "jsonl" ? fmt::format("{{\"text\": \"word{}\"}}\n", row) : fmt::format("word{}\n", row);
      expected.push_back(fmt::format("{}|word{}||0||", row + 1, row));
    }
    folder.write(fmt::format("part-{:02}.{}", part, kind), text);
  }
  Input input;
  input.paths = {folder / ""};
  CHECK((Transcript(input, 4, GENERATE(Consumers::root, Consumers::root_meanwhile)).records == expected));
}

}  // namespace adlda
