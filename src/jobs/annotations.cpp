#include "jobs/annotations.h"

#include "model/editing.h"
#include "model/model_file.h"

namespace adlda {
namespace {

/// Nothing if it has none, or a damaged one.
std::optional<TopicModel> model_in(const RunFolder& folder) try {
  if (!std::filesystem::exists(folder.model_path())) return std::nullopt;
  FileGuard apart;  // The job's own guard would refuse to read one of its outputs.
  return load_model(folder.model_path(), apart);
} catch (const DamagedFile&) {
  return std::nullopt;
}

bool could_be_from(const TopicModel& model, const TrainingSession& session) {
  const RunSettings& settings = session.settings();
  const std::size_t topic_limit = settings.topics + (settings.update ? settings.update->new_topics : 0);
  return model.algorithm == settings.algorithm && model.num_topics() >= settings.topics &&
         model.num_topics() <= topic_limit &&
         model.lexicon.num_documents == session.corpus().lexicon.num_documents;
}

}  // namespace

TopicModel Annotations::added_to(TopicModel trained) const {
  trained.curation = curation;
  trained.hidden_categories = hidden_categories;
  trained.tagger = tagger;
  if (is_edited) return edited(std::move(trained), {});
  empty_merged_topics(trained);
  return trained;
}

std::optional<Annotations> with_edits_in_folder(const Annotations& own, const RunFolder* folder_on_root,
                                                const TrainingSession& session, Communicator& ranks) {
  Bytes message;
  run_on_root(ranks, [&] {
    const std::optional<TopicModel> held = model_in(*folder_on_root);
    if (!held) return;
    if (!could_be_from(*held, session))
      throw InputError(
          folder_on_root->model_path().string() + " is not this run's model, and would be replaced",
          "move it elsewhere");
    if (held->curation == own.curation && held->hidden_categories == own.hidden_categories) return;
    held->hidden_categories.write(message);
    held->curation.write(message);
  });
  ranks.broadcast(message);
  if (message.empty()) return std::nullopt;
  ByteReader in(message);
  Vocabulary hidden_categories = Vocabulary::read(in);
  return Annotations{Curation::read(in.rest(), max_topics), std::move(hidden_categories), own.tagger, true};
}

}  // namespace adlda
