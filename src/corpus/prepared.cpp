#include "corpus/prepared.h"

namespace adlda {
namespace {

constexpr FileKind prepared_kind{prepared_magic, "prepared corpus", 2, text_sections};

}  // namespace

PreparedWriter::PreparedWriter(const std::filesystem::path& path, const TextSettings& settings,
                               std::string_view group_column, FileGuard& guard)
    : draft_(path, guard, prepared_magic), file_(writer_of(draft_), prepared_kind, settings.sections()) {
  Bytes header;
  settings.write(header);
  put_string(header, group_column);
  file_.write(header);
}

void PreparedWriter::add(std::string_view id, std::string_view group, std::string_view counted) {
  const std::size_t known = words_.size();
  terms_.clear();
  for (ByteReader in(counted); !in.done();) terms_.push_back({words_.add(in.string()), in.amount()});
  put_string(frame_, id);
  put_string(frame_, group);
  put_varint(frame_, words_.size() - known);  // Each word is spelt out where it first occurs.
  for (std::size_t word = known; word < words_.size(); ++word) put_string(frame_, words_[word_at(word)]);
  put_terms(frame_, terms_);
  file_.write_if_full(frame_);
}

void PreparedWriter::commit() {
  file_.write(frame_);
  file_.finish();
  draft_.commit();
}

PreparedReader::PreparedReader(const std::filesystem::path& path, FileGuard& guard)
    : file_(source_of(path, guard), prepared_kind) {
  check_rules_known(file_);
  const Bytes header = file_.expect();
  ByteReader in(header);
  settings_ = TextSettings::read(in, file_.sections());
  group_column_ = in.string();
}

bool PreparedReader::next(Record& record) {
  if (rest_.done()) {
    std::optional<Bytes> frame = file_.next();
    if (!frame) return false;
    frame_ = std::move(*frame);
    rest_ = ByteReader(frame_);
  }
  record.id = rest_.string();
  record.group = rest_.string();
  for (std::size_t left = rest_.count(); left > 0; --left) words_.emplace_back(rest_.string());
  terms_.clear();
  append_terms(rest_, terms_);
  for (const Term& term : terms_) {
    if (to_index(term.word) >= words_.size()) file_.damaged("it uses a word that it does not hold");
    record.add(words_[to_index(term.word)], term.weight);
  }
  return true;
}

}  // namespace adlda
