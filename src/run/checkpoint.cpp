#include "run/checkpoint.h"

#include <fcntl.h>

#include <boost/archive/text_iarchive.hpp>
#include <boost/archive/text_oarchive.hpp>
#include <boost/serialization/string.hpp>
#include <boost/serialization/vector.hpp>
#include <boost/serialization/version.hpp>
#include <cmath>
#include <sstream>

// New state goes into a section. A change to these classes raises their version, and reads the old one too.
BOOST_CLASS_VERSION(adlda::RunSettings, 1)
BOOST_CLASS_VERSION(adlda::CorpusSummary, 1)
BOOST_CLASS_VERSION(adlda::CheckpointHeader, 1)

namespace adlda {

/// Boost itself would read a later class version as if it were this one.
template <class Stored>
void check_class_version(unsigned version) {
  using boost::archive::archive_exception;
  if (version > boost::serialization::version<Stored>::value)
    throw archive_exception(archive_exception::unsupported_class_version);
}

template <class Archive>
void serialize(Archive& archive, RunSettings& run, unsigned version) {
  check_class_version<RunSettings>(version);
  // clang-format off
  archive & run.algorithm & run.topics & run.sweeps & run.alpha & run.beta & run.seed & run.shards & run.simd
          & run.earlier_fingerprint & run.keep & run.minibatch & run.kappa & run.tau0;
}

template <class Archive>
void serialize(Archive& archive, CorpusSummary& corpus, unsigned version) {
  check_class_version<CorpusSummary>(version);
  archive & corpus.treatment & corpus.documents & corpus.tokens & corpus.words & corpus.fingerprint;
}

template <class Archive>
void serialize(Archive& archive, CheckpointHeader& header, unsigned version) {
  check_class_version<CheckpointHeader>(version);
  archive & header.settings & header.corpus & header.sweeps_done & header.priors.alpha & header.priors.beta;
  // clang-format on
}

namespace {

constexpr std::string_view update_section = "update";
constexpr std::string_view seeds_section = "seeds";
constexpr std::string_view labelling_section = "labelling";
constexpr std::string_view tagging_section =
    "tagging";  // It has the first two of that section's fields, and is only read.
constexpr std::array checkpoint_sections = text_sections_and(
    update_section, seeds_section, labelling_section, tagging_section, new_topics_section,
    initialization_section, convergence_section, phase_convergence_section, mixture_prior_section);
constexpr FileKind checkpoint_kind{checkpoint_magic, "checkpoint", 2, checkpoint_sections};

/// The rules under which an update resumes if its checkpoint has no update section, as in format 1.
constexpr UpdateRules sectionless_update{.max_anchor_weight = 0,
                                         .least_share_of_average = 0,
                                         .most_smoothing = HUGE_VAL,
                                         .relearns_alpha = true,
                                         .prunes = false};

Sections sections_of(const TrainingSession& session) {
  Sections sections = session.sections();
  if (const auto& update = session.settings().update; update && update != sectionless_update) {
    Bytes& out = sections[std::string(update_section)];
    put_varint(out, update->adapts_keep ? 1 : 0);
    put_varint(out, update->new_topics);
  }
  if (const Curation& seeds = session.settings().seeds; !seeds.topics.empty())
    seeds.write(sections[std::string(seeds_section)]);
  if (const auto& tagging = session.settings().tagging) {
    Bytes& out = sections[std::string(labelling_section)];
    put_string(out, tagging->label_column);
    put_varint(out, tagging->is_exhaustive ? 1 : 0);
    put_string(out, tagging->none_label);
    put_varint(out, tagging->reads_late_marks ? 1 : 0);
  }
  return sections;
}

void read_settings(const Sections& sections, RunSettings& settings) {
  if (const auto found = sections.find(seeds_section); found != sections.end())
    settings.seeds = Curation::read(found->second, settings.topics);
  if (const auto found = sections.find(tagging_section); found != sections.end()) {
    ByteReader in(found->second);
    settings.tagging = {std::string(in.string()), in.below(2) == 1, "", false};
  }
  if (const auto found = sections.find(labelling_section); found != sections.end()) {
    ByteReader in(found->second);
    settings.tagging = {std::string(in.string()), in.below(2) == 1, std::string(in.string()),
                        in.below(2) == 1};
  }
  if (settings.earlier_fingerprint != 0) settings.update = sectionless_update;
  if (const auto found = sections.find(update_section); found != sections.end()) {
    ByteReader in(found->second);
    settings.update = {in.below(2) == 1, in.below(max_topics)};
  }
}

/// The default interval between checkpoints. It grows if saving would take a larger share of the time.
constexpr double checkpoint_seconds = 60;
constexpr double max_saving_share = 0.02;

// Text archives are the portable ones, and keep every bit of a double. Boost's own header is left out, since
// it would make a checkpoint unreadable to a build with an older Boost.
Bytes encode_header(const CheckpointHeader& header) {
  std::ostringstream text;
  boost::archive::text_oarchive(text, boost::archive::no_header) << header;
  return text.str();
}

CheckpointHeader decode_header(const Bytes& frame) {
  std::istringstream text(frame);
  CheckpointHeader header;
  boost::archive::text_iarchive(text, boost::archive::no_header) >> header;
  return header;
}

/// The frame has passed its checksum, so anything unreadable in it must come from a later version.
void check_understood(const Bytes& frame, const std::string& file) {
  try {
    const Algorithm algorithm = decode_header(frame).settings.algorithm;
    if (static_cast<std::size_t>(algorithm) >= names_of(algorithm).size())
      throw LaterVersion(file, "another algorithm");
  } catch (const boost::archive::archive_exception& error) {
    throw LaterVersion(file, fmt::format("a header of another form ({})", error.what()));
  }
}

}  // namespace

Bytes Checkpoints::newest_header() {
  const std::vector<std::filesystem::path> files = folder_->checkpoints();
  for (const std::filesystem::path& path : files) {
    try {
      FramedReader file(source_of(path, folder_->guard()), checkpoint_kind);
      Bytes header = file.expect();
      check_rules_known(file);
      found_sections_ = file.sections();
      check_understood(header, file.name());
      while (file.next()) {
      }
      last_good_ = path;
      return header;
    } catch (const DamagedFile& error) {
      // Only damaged files are skipped, since the next save deletes what was skipped.
      const std::string_view message = error.what();
      messages_.warn(std::string(message.substr(0, message.rfind(';'))) + "; it is skipped");
    }
  }
  if (!files.empty() || std::filesystem::exists(folder_->model_path())) {
    throw InputError(folder_->path().string() + " holds a run, but no intact checkpoint to resume from",
                     fmt::format("restore one from a backup, or train into another {}", opt::run_folder));
  }
  return {};
}

std::optional<CheckpointHeader> Checkpoints::find_newest() {
  Bytes frame;
  run_on_root(ranks_, [&] { frame = newest_header(); });
  ranks_.broadcast(frame);
  if (frame.empty()) return std::nullopt;
  CheckpointHeader header = decode_header(frame);
  Bytes message;
  put_sections(message, std::exchange(found_sections_, {}));
  ranks_.broadcast(message);
  ByteReader in(message);
  header.sections = read_sections(in);
  read_settings(header.sections, header.settings);
  return header;
}

void Checkpoints::restore(const CheckpointHeader& header, TrainingSession& session) {
  std::optional<FramedReader> file;
  run_on_root(ranks_,
              [&] { file.emplace(source_of(last_good_, folder_->guard()), checkpoint_kind).expect(); });
  session.restore(header.sweeps_done, header.priors, header.sections, [&] { return file->expect(); });
}

bool Checkpoints::is_due_to_save() const {
  return ranks_.is_root() &&
         since_saving_.seconds() > std::max(checkpoint_seconds, saving_seconds_ / max_saving_share);
}

void Checkpoints::on_init_step(TrainingSession& session, const Initializer& /*initializer*/, bool saves) {
  if (saves) save(session);
}

void Checkpoints::on_sweep(TrainingSession& session, const SweepReport& report) {
  if (every_ ? report.is_last || report.sweep % *every_ == 0 : report.saves) save(session);
}

void Checkpoints::save(TrainingSession& session) {
  since_saving_.lap();
  const CheckpointHeader header{session.settings(), CorpusSummary::of(session.corpus()),
                                session.sweeps_done(), session.trainer().priors()};
  std::optional<AtomicFile> draft;
  std::optional<FramedWriter> file;
  std::filesystem::path path;
  run_on_root(ranks_, [&] {
    folder_->check_owner();
    // A checkpoint must not count sweeps whose lines a crash could lose.
    File(folder_->path() / metrics_file_name, O_WRONLY | O_APPEND).sync();
    path = folder_->checkpoint_path(header.sweeps_done);
    std::filesystem::create_directories(path.parent_path());
    // Resuming may have read a checkpoint of this very sweep, whole or damaged.
    folder_->guard().release(path);
    draft.emplace(path, folder_->guard(), checkpoint_magic);
    file.emplace(writer_of(*draft), checkpoint_kind, sections_of(session)).write(encode_header(header));
  });
  session.save([&](const Bytes& piece) { file->write(piece); });
  run_on_root(ranks_, [&] {
    file->finish();
    // The commit checks that the folder is still this run's. A later listing might hold another run's files.
    const auto earlier = folder_->checkpoints();
    folder_->commit(*draft);
    for (const std::filesystem::path& other : earlier) {
      if (other != path && other != last_good_) std::filesystem::remove(other);
    }
    last_good_ = path;
  });
  saving_seconds_ = since_saving_.lap();
  messages_.note(fmt::format("saved {} in {:.2f} s", last_good_.string(), saving_seconds_));
}

}  // namespace adlda
