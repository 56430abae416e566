// The formats that have one document on each line and no header.

#include "base/white_space.h"
#include "io/limits.h"
#include "records/formats/columns.h"
#include "records/formats/formats.h"
#include "records/formats/word_names.h"
#include "records/label_cell.h"

namespace adlda {
namespace {

constexpr std::string_view label_mark = "__label__";

/// One document a line. fastText's `__label__x` marks among its words are its labels.
class TokensReader final : public LineFormat {
 public:
  enum class Marks { are_words, are_possible, are_expected };

  TokensReader(LineReader lines, Marks marks) : LineFormat(std::move(lines)), marks_(marks) {}

  bool next(Record& record) override {
    const auto line = lines_.next();
    if (!line) return false;
    if (marks_ == Marks::are_expected || (marks_ == Marks::are_possible && has_mark(*line))) {
      take_marks(*line, record);
    } else {
      record.text = *line;
    }
    return true;
  }

  CutRow cutter(FileLayout& layout) override {
    if (marks_ == Marks::are_expected) layout.format = Format::fasttext;
    return LineFormat::cutter(layout);
  }

  static bool has_mark(std::string_view text) { return text.find(label_mark) != std::string_view::npos; }

 private:
  void take_marks(std::string_view line, Record& record) {
    split_fields(line, fields_);
    std::vector<std::string> labels;
    for (const std::string_view field : fields_) {
      if (field.starts_with(label_mark)) {
        labels.emplace_back(shortened(field.substr(label_mark.size()), max_name_bytes));
      } else {
        record.text.append(record.text.empty() ? "" : " ").append(field);
      }
    }
    record.label = packed_labels(labels);
  }

  Marks marks_;
};

/// Whether every line of a file's first bytes has Hive's separator.
bool is_hive_table(std::string_view head) {
  if (head.find(hive_separator) == std::string_view::npos) return false;
  for (std::size_t end = 0; (end = head.find('\n')) != std::string_view::npos; head.remove_prefix(end + 1)) {
    if (end > 1 && head.substr(0, end).find(hive_separator) == std::string_view::npos) return false;
  }
  return true;
}

/// One document a line: `word count word count ...`.
class PldaReader final : public LineFormat {
 public:
  using LineFormat::LineFormat;

  bool next(Record& record) override {
    do {
      const auto line = lines_.next();
      if (!line) return false;
      split_fields(*line, fields_);
    } while (!fields_.empty() && fields_[0] == "#");  // Skips comment lines, but "#tag" is a word.

    for (std::size_t i = 0; i < fields_.size(); i += 2) {
      if (i + 1 == fields_.size()) {
        lines_.fail(fmt::format("the word {} has no count", excerpt(fields_[i])),
                    fmt::format("write `word count` pairs, or pass {} for plain words",
                                opt::format.set_to("tokens")));
      }
      record.add(fields_[i], count_from(fields_[i + 1]));
    }
    return true;
  }
};

/// Blei's LDA-C: `N id:count id:count ...`, with N pairs and ids from 0.
class LdacReader final : public TextFormat {
 public:
  LdacReader(LineReader lines, const Input& input) : TextFormat(std::move(lines)), names_(input, 0) {}

  bool next(Record& record) override {
    if (!lines_.next_fields(fields_)) return false;
    const std::uint64_t announced = number_from(fields_[0], "the number of pairs", 0, max_id);
    if (announced != fields_.size() - 1) {
      lines_.fail(fmt::format("the line announces {} pairs and has {}", announced, fields_.size() - 1),
                  "start each line with its number of id:count pairs, not of tokens");
    }
    for (const std::string_view pair : std::span(fields_).subspan(1)) {
      const std::size_t colon = pair.find(':');
      if (colon == std::string_view::npos)
        lines_.fail(fmt::format("{} has no count", excerpt(pair)), "write id:count");
      const std::uint64_t id = number_from(pair.substr(0, colon), "the word id", 0, max_id);
      record.add(names_.word(id, lines_), count_from(pair.substr(colon + 1)));
    }
    return true;
  }

 private:
  WordNames names_;
};

/// What MALLET's import-file takes: `name label text`.
class MalletReader final : public LineFormat {
 public:
  MalletReader(LineReader lines, bool reads_labels)
      : LineFormat(std::move(lines)), reads_labels_(reads_labels) {}

  bool next(Record& record) override {
    if (!lines_.next_fields(fields_)) return false;
    std::size_t label = 1;
    const auto skip_commas = [&](std::size_t& field) {
      while (field < fields_.size() && fields_[field].find_first_not_of(',') == std::string_view::npos)
        ++field;
    };
    skip_commas(label);
    if (label == fields_.size()) {
      lines_.fail("the line has a name but no label",
                  fmt::format("write `name label text`, or pass {}", opt::format.set_to("tokens")));
    }
    record.id = checked_name(fields_[0], lines_.place());
    if (reads_labels_) record.label = read_label_cell(fields_[label], lines_.place());
    std::size_t text = label + 1;
    skip_commas(text);
    if (text < fields_.size())
      record.text.assign(fields_[text].data(), fields_.back().data() + fields_.back().size());
    return true;
  }

 private:
  bool reads_labels_;  // MALLET needs the field even where there are no labels, so it is often a placeholder.
};

/// Vowpal Wabbit's examples: `[label] [tag]|[namespace[:weight]] name[:value] ... |...`. All namespaces pool
/// into one document, and a word is its name alone.
class VwReader final : public LineFormat {
 public:
  using LineFormat::LineFormat;

  bool next(Record& record) override {
    std::optional<std::string_view> line;
    do {
      line = lines_.next();
      if (!line) return false;
    } while (trim(*line).empty());

    std::size_t bar = line->find('|');
    if (bar == std::string_view::npos) {
      lines_.fail("the line has no '|', so none of it would be read as words",
                  fmt::format("write `| word word:2`, or pass {}", opt::format.set_to("tokens")));
    }
    record.id = checked_name(vw_tag(line->substr(0, bar)), lines_.place());
    while (bar != std::string_view::npos) {
      line->remove_prefix(bar + 1);
      bar = line->find('|');
      read_section(line->substr(0, bar), record);
    }
    return true;
  }

 private:
  void read_section(std::string_view section, Record& record) {
    split_fields(section, fields_);
    const bool named = !fields_.empty() && fields_[0].data() == section.data();
    const double scale = named ? name_and_value(fields_[0]).second : 1;
    for (const std::string_view field : std::span(fields_).subspan(named ? 1 : 0)) {
      const auto [name, value] = name_and_value(field);
      if (name.empty())
        lines_.fail(fmt::format("the feature {} has no name", excerpt(field)), "write name:value");
      if (value * scale > max_count) {
        lines_.fail(fmt::format("{} times its namespace's weight is past the limit of {:.0f}", excerpt(field),
                                max_count),
                    "scale the values down");
      }
      record.add(name, value * scale);
    }
  }

  std::pair<std::string_view, double> name_and_value(std::string_view field) const {
    const std::size_t colon = field.find(':');
    if (colon == std::string_view::npos) return {field, 1};
    return {field.substr(0, colon), count_from(field.substr(colon + 1))};
  }
};

}  // namespace

std::unique_ptr<RecordReader> open_line_format(Format format, LineReader lines, const Input& input) {
  if (format == Format::plda) return std::make_unique<PldaReader>(std::move(lines));
  if (format == Format::vw) return std::make_unique<VwReader>(std::move(lines));
  if (format == Format::ldac) return std::make_unique<LdacReader>(std::move(lines), input);
  if (format == Format::mallet)
    return std::make_unique<MalletReader>(std::move(lines), input.has(opt::label_column));
  using Marks = TokensReader::Marks;
  if (format == Format::fasttext || (!input[opt::format] && TokensReader::has_mark(lines.peek())))
    return std::make_unique<TokensReader>(std::move(lines), Marks::are_expected);
  if (!input[opt::format] && is_hive_table(lines.peek())) {
    throw InputError(lines.place().file + " has \\x01 between its cells, as Hive's tables do",
                     fmt::format("pass {} {}, and the text's number from 1 as {}", opt::format.set_to("tsv"),
                                 opt::no_header, opt::text_column));
  }
  const bool may_have_marks = !input[opt::format] && input.reads_late_marks;
  return std::make_unique<TokensReader>(std::move(lines),
                                        may_have_marks ? Marks::are_possible : Marks::are_words);
}

std::string_view vw_tag(std::string_view head) {
  std::vector<std::string_view> fields;
  split_fields(head, fields);
  if (fields.empty()) return {};
  if (fields.back().starts_with('\'')) return fields.back().substr(1);
  return head.ends_with(fields.back()) ? fields.back() : std::string_view();
}

}  // namespace adlda
