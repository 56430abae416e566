#include "jobs/mix_file.h"

#include <absl/strings/str_cat.h>
#include <fmt/ranges.h>

#include "base/strings.h"
#include "corpus/in_order.h"
#include "io/binary_kinds.h"
#include "model/npy.h"

namespace adlda {
namespace {

/// Abseil writes six digits as printf's %g does, and several times as fast as std::to_chars.
void put_share(std::string& row, double share) { absl::StrAppend(&row, share); }

void put_count(std::string& row, double count) {
  const bool is_whole = count < 1e15 && count == static_cast<double>(static_cast<std::int64_t>(count));
  row += is_whole ? std::to_string(static_cast<std::int64_t>(count)) : fmt::to_string(count);
}

/// Quotes a CSV cell. Spreadsheets evaluate a cell that starts like a formula, unless an apostrophe leads it.
std::string csv_text(std::string_view text) {
  const bool like_formula =
      !text.empty() && std::string_view("=+-@\t\r").find(text[0]) != std::string_view::npos;
  if (!like_formula && text.find_first_of(",;\t\"\r\n") == std::string_view::npos) return std::string(text);
  std::string cell = like_formula ? "\"'" : "\"";
  for (const char byte : text) cell.append(byte == '"' ? 2 : 1, byte);
  return cell + '"';
}

/// Whether a tagger has seen the document. The rows of training documents have no tags.
bool is_tagged(const Analysis& mix) { return !mix.probabilities.empty(); }

void put_tag(std::string& row, const Analysis& mix) {
  row += fmt::format(R"(, "confidence": {:.4g}, "categories": [)", mix.confidence);
  for (const auto& [name, probability] : mix.categories)
    row += fmt::format("{}[{}, {:.4g}]", row.ends_with('[') ? "" : ", ", json_string(name), probability);
  row += R"(], "category_words": [)";
  for (const std::string& word : mix.category_words)
    row.append(row.ends_with('[') ? "" : ", ") += json_string(word);
  row += ']';
}

}  // namespace

MixLayout::MixLayout(const std::string& path, std::size_t num_topics, double min_share, Lineage lineage,
                     bool has_categories)
    : kind_(ascii_lower(path).ends_with(".csv")   ? Kind::csv
            : ascii_lower(path).ends_with(".npy") ? Kind::npy
                                                  : Kind::json_lines),
      num_topics_(num_topics),
      min_share_(min_share),
      lineage_(std::move(lineage)),
      lineage_name_(lineage_name(lineage_.root)),
      has_categories_(has_categories) {}

std::string MixLayout::header(std::uint64_t num_rows) const {
  if (kind_ == Kind::json_lines) return {};
  if (kind_ == Kind::npy) return npy_header(num_rows, num_topics_);
  std::string names = "id";
  for (std::size_t topic = 0; topic < num_topics_; ++topic) names += fmt::format(",topic_{}", topic);
  return names + (has_categories_ ? ",category,confidence\n" : "\n");
}

AnalysisOptions MixLayout::analysis_options() const {
  const bool is_json = kind_ == Kind::json_lines;
  return {.min_share = min_share_,
          .with_tokens = false,
          .with_topics = is_json,
          .with_category = is_json || (kind_ == Kind::csv && has_categories_),
          .with_all_shares = !is_json,
          .with_reasons = is_json};
}

void MixLayout::format(std::string_view id, const Analysis& mix, std::string& row,
                       std::string_view error) const {
  if (kind_ == Kind::json_lines) return format_json(id, mix, row, error);
  if (kind_ == Kind::csv) row += csv_text(id);
  for (std::size_t topic = 0; topic < num_topics_; ++topic) {
    const double share = mix.all_shares.empty() ? 0 : mix.all_shares[topic];
    if (kind_ == Kind::npy) {
      put_fixed(row, static_cast<float>(share));
    } else {
      put_share(row += ',', share);
    }
  }
  if (kind_ != Kind::csv) return;
  if (is_tagged(mix)) put_share(row += ',' + csv_text(mix.category.value_or("")) + ',', mix.confidence);
  row += has_categories_ && !is_tagged(mix) ? ",,\n" : "\n";
}

void MixLayout::format_json(std::string_view id, const Analysis& mix, std::string& row,
                            std::string_view error) const {
  row.append(R"({"id": )").append(json_string(id));
  put_count(row += R"(, "known": )", mix.known);
  put_count(row += R"(, "unknown": )", mix.unknown);
  row += R"(, "topics": [)";
  for (const auto& [topic, share] : mix.topics) {
    row.append(row.ends_with('[') ? "[" : ", [").append(std::to_string(topic)).append(", ");
    put_share(row, share);
    row += ']';
  }
  row += ']';
  if (is_tagged(mix) || mix.category)
    row += R"(, "category": )" + (mix.category ? json_string(*mix.category) : "null");
  if (is_tagged(mix)) put_tag(row, mix);
  if (!mix.topics.empty()) row.append(R"(, "model": ")").append(lineage_name_) += '"';
  std::vector<std::string> origins;
  for (const auto& [topic, share] : mix.topics) {
    if (const auto update = lineage_.origin_of(topic))
      origins.push_back(fmt::format(R"([{}, "u{:08x}"])", topic, *update >> 32));
  }
  if (!origins.empty()) row += fmt::format(R"(, "added_by": [{}])", fmt::join(origins, ", "));
  if (!error.empty()) row += R"(, "error": )" + json_string(error);
  row += "}\n";
}

void reserve_mix_file(const std::string& path, FileGuard& guard, Messages& messages) {
  if (path.empty() || path == "-") return;
  AtomicFile::reserve(path, guard);
  warn_if_misnamed(path, "plain JSON Lines (only .csv and .npy choose otherwise)",
                   {".csv", ".npy", ".jsonl", ".ndjson"}, messages);
}

MixFile::MixFile(const std::string& path, const MixLayout& layout, FileGuard& guard) : layout_(layout) {
  if (!path.empty() && path != "-") file_.emplace(path, guard).write(layout.header(0));
}

void MixFile::add(std::string_view row) {
  ++num_rows_;
  if (file_) return file_->write(row);
  constexpr std::size_t buffer_bytes = std::size_t{1} << 20;
  if ((unprinted_ += row).size() >= buffer_bytes) deliver();
}

void MixFile::deliver() {
  if (file_) return file_->deliver();
  File::standard_output().write(unprinted_);
  unprinted_.clear();
}

void MixFile::commit() {
  if (layout_.header_counts_rows()) file_->overwrite_start(layout_.header(num_rows_));
  if (file_) file_->commit();
}

void write_rows(MixFile* file_on_root, const MixLayout& layout, const Corpus& corpus, Workers workers,
                const std::function<void(std::size_t local_shard, std::size_t index, Bytes& row)>& make_row) {
  gather_in_order(corpus.sharding, workers, corpus.totals.documents,
                  1 + (std::size_t{4} << 20) / layout.typical_row_bytes(), make_row, [&](const Bytes& piece) {
                    for (ByteReader in(piece); !in.done();) file_on_root->add(in.string());
                    file_on_root->deliver();
                  });
  run_on_root(workers.ranks, [&] { file_on_root->commit(); });
}

}  // namespace adlda
