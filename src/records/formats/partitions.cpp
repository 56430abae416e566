#include <charconv>

#include "base/unicode.h"
#include "records/formats/table.h"

namespace adlda {
namespace {

class PartitionedTable final : public Table {
 public:
  PartitionedTable(std::unique_ptr<Table> table, TableHeader keys, Cells values)
      : table_(std::move(table)), keys_(std::move(keys)), values_(std::move(values)) {}

  const TableHeader& header() override {
    header_ = table_->header();
    for (const std::string& key : keys_.names) {
      if (!header_.names.empty() && !header_.has(key)) header_.names.push_back(key);
    }
    return header_;
  }

  void select(std::span<const Column> wanted) override {
    std::vector<Column> columns(wanted.begin(), wanted.end());
    for (std::size_t at = 0; at < columns.size(); ++at) {
      const std::optional<std::size_t> key = keys_.column(columns[at].name);
      if (!key) continue;
      columns[at].required_by = nullptr;
      defaults_.emplace_back(at, values_[*key]);
    }
    table_->select(columns);
  }

  bool next(Row& row) override {
    if (!table_->next(row)) return false;
    for (const auto& [at, value] : defaults_) row[at] = row[at].value_or(value);
    return true;
  }

  std::span<const std::string> cells() const override { return table_->cells(); }
  const FileLine& place() const override { return table_->place(); }
  bool ready() const override { return table_->ready(); }
  CutRow cutter(FileLayout& layout) override { return table_->cutter(layout); }

 private:
  std::unique_ptr<Table> table_;
  TableHeader keys_;
  Cells values_;
  TableHeader header_;
  std::vector<std::pair<std::size_t, std::string_view>> defaults_;  // By the place in a row.
};

}  // namespace

std::string percent_decoded(std::string_view text) {
  std::string decoded;
  for (; !text.empty(); text.remove_prefix(1)) {
    unsigned char byte = 0;
    const bool is_escape = text[0] == '%' && text.size() > 2 &&
                           std::from_chars(&text[1], &text[2] + 1, byte, 16).ptr == &text[2] + 1;
    decoded += is_escape ? static_cast<char>(byte) : text[0];
    if (is_escape) text.remove_prefix(2);
  }
  return decoded;
}

std::unique_ptr<Table> with_partitions(std::unique_ptr<Table> table, const std::string& path) {
  TableHeader keys;
  Cells values;
  for (auto folder = std::filesystem::path(path).parent_path(); folder.has_filename();
       folder = folder.parent_path()) {
    const std::string name = percent_decoded(folder.filename().native());
    const std::size_t sign = name.find('=');
    if (sign == 0 || sign == std::string::npos || !is_utf8(name)) break;
    if (keys.has(name.substr(0, sign))) continue;
    keys.names.push_back(name.substr(0, sign));
    values.push_back(name.ends_with("=__HIVE_DEFAULT_PARTITION__") ? "" : name.substr(sign + 1));
  }
  if (values.empty()) return table;
  return std::make_unique<PartitionedTable>(std::move(table), std::move(keys), std::move(values));
}

}  // namespace adlda
