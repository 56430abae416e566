#include "model/model_file.h"

#include <fmt/format.h>

#include "tagger/tagger_file.h"

namespace adlda {
namespace {

Sections sections_of(const TopicModel& model, Sections sections) {
  sections.merge(model.text.sections());
  if (model.lineage) model.lineage->write(sections[std::string(lineage_section)]);
  if (model.lineage && !model.lineage->history.empty())
    put_array(sections[std::string(history_section)], model.lineage->history);
  if (!model.curation.topics.empty()) model.curation.write(sections[std::string(curation_section)]);
  if (model.mixture_prior != plain_mixture_prior)
    put_fixed(sections[std::string(mixture_prior_section)], model.mixture_prior);
  if (model.tagger) sections.emplace(tagger_section, stored_form(*model.tagger));
  if (model.hidden_categories.size() > 0)
    model.hidden_categories.write(sections[std::string(hidden_categories_section)]);
  return sections;
}

TopicModel read_head(const Bytes& frame, const Sections& sections) {
  ByteReader in(frame);
  TopicModel model;
  model.algorithm = static_cast<Algorithm>(in.below(names_of(Algorithm{}).size()));
  model.text = TextSettings::read(in, sections);
  model.lexicon = Lexicon::read(in);
  model.priors = {in.array<double>(), in.fixed<double>()};
  model.foreign_options = in.string();
  const auto is_prior = [](double prior) { return prior > 0 && prior <= max_prior; };
  if (model.num_topics() == 0 || model.num_topics() > max_topics || model.lexicon.size() == 0 ||
      !is_prior(model.priors.beta) || !std::ranges::all_of(model.priors.alpha, is_prior)) {
    throw MalformedBytes();
  }
  if (const auto found = sections.find(lineage_section); found != sections.end()) {
    ByteReader section(found->second);
    if (model.lineage.emplace(Lineage::read(section)).latest_tokens.size() != model.num_topics())
      throw MalformedBytes();
    if (const auto history = sections.find(history_section); history != sections.end())
      model.lineage->history = ByteReader(history->second).array<UpdateRecord>();
  }
  if (const auto found = sections.find(curation_section); found != sections.end())
    model.curation = Curation::read(found->second, model.num_topics());
  if (const auto found = sections.find(mixture_prior_section); found != sections.end())
    model.mixture_prior = ByteReader(found->second).fixed<double>();
  if (!is_prior(model.mixture_prior)) throw MalformedBytes();
  if (const auto found = sections.find(tagger_section); found != sections.end())
    model.tagger = std::make_shared<Tagger>(read_tagger(found->second));
  if (const auto found = sections.find(first_tagger_section); found != sections.end())
    model.tagger = std::make_shared<Tagger>(read_first_tagger(found->second));
  if (const auto found = sections.find(hidden_categories_section); found != sections.end()) {
    ByteReader section(found->second);
    model.hidden_categories = Vocabulary::read(section);
  }
  model.counts = ModelCounts(model.num_topics());
  return model;
}

}  // namespace

ModelWriter::ModelWriter(WriteBytes write, const TopicModel& head, const FileKind& kind,
                         Sections own_sections)
    : file_(std::move(write), kind, sections_of(head, std::move(own_sections))) {
  Bytes frame;
  put_varint(frame, static_cast<std::uint64_t>(head.algorithm));
  head.text.write(frame);
  head.lexicon.write(frame);
  put_array(frame, head.priors.alpha);
  put_fixed(frame, head.priors.beta);
  put_string(frame, head.foreign_options);
  file_.write(frame);
}

void ModelWriter::add_word(std::span<const TopicCount> row) {
  put_row(frame_, row);
  file_.write_if_full(frame_);
}

FramedWriter& ModelWriter::end_model() {
  file_.write(frame_);
  return file_;
}

void write_model(const TopicModel& model, WriteBytes write) {
  ModelWriter writer(std::move(write), model);
  model.counts.for_each_row([&](WordId, std::span<const TopicCount> row) { writer.add_word(row); });
  writer.finish();
}

void save_model(const TopicModel& model, const std::filesystem::path& path, FileGuard& guard) {
  AtomicFile file(path, guard, model_magic);
  write_model(model, writer_of(file));
  file.commit();
}

TopicModel read_model(FramedReader& file, bool is_whole_file) try {
  check_rules_known(file);
  TopicModel model = read_head(file.expect(), file.sections());
  while (model.counts.num_words() < model.lexicon.size()) {
    const Bytes frame = file.expect();
    ByteReader rows(frame);
    append_rows(rows, model.counts);
  }
  if (model.counts.num_words() > model.lexicon.size() || (is_whole_file && file.next()))
    throw MalformedBytes();
  return model;
} catch (const MalformedBytes&) {
  file.damaged("its contents are malformed");
}

ByteSource open_model(const std::filesystem::path& path, FileGuard& guard) {
  std::error_code missing;
  if (!std::filesystem::is_directory(path, missing)) return source_of(path, guard);
  if (!std::filesystem::exists(path / model_file_name, missing)) {
    throw InputError(
        path.string() + " holds no " + std::string(model_file_name),
        fmt::format("name a model, or the folder of a run that has finished (train {} finishes one)",
                    option_named("resume")));
  }
  guard.reads(path / metrics_file_name);  // A run that is named as a model stays whole.
  return source_of(path / model_file_name, guard);
}

TopicModel load_model(const std::filesystem::path& path, FileGuard& guard) {
  FramedReader file(open_model(path, guard), model_kind);
  return read_model(file);
}

bool is_model_file(const std::filesystem::path& path) { return FramedReader::is_kind(path, model_kind); }

}  // namespace adlda
