#include "model/model_file.h"
#include "recommend/recommender.h"

namespace adlda {
namespace {

constexpr std::string_view instants_section = "instants";
constexpr auto index_sections = std::apply(
    [](auto... of_model) {
      return std::array{of_model..., instants_section};
    },
    model_sections);

}  // namespace

const FileKind Recommender::file_kind{
    .magic = index_magic, .noun = "index", .version = 2, .sections = index_sections};

bool Recommender::is_file(const std::filesystem::path& path) {
  return FramedReader::is_kind(path, file_kind);
}

void Recommender::save(const std::filesystem::path& path, FileGuard& guard) {
  const View now = view();
  Sections sections;
  if (clock_ == Clock::universal) sections.emplace(instants_section, "");
  AtomicFile draft(path, guard, index_magic);
  ModelWriter writer(writer_of(draft), *model_, file_kind, std::move(sections));
  model_->counts.for_each_row([&](WordId, std::span<const TopicCount> row) { writer.add_word(row); });
  FramedWriter& file = writer.end_model();
  const auto write_if_full = std::bind_front(&FramedWriter::write_if_full, &file);

  Bytes frame;
  put_string(frame, metadata_.group_column);
  put_varint(frame, metadata_.num_posts);
  for (const bool holds : {metadata_.has_excerpts, metadata_.has_integer_ids})
    put_varint(frame, holds ? 1 : 0);
  put_varint(frame, clicks_learned_);
  put_fixed(frame, blend_);
  candidates_.write(write_if_full, frame);

  // Removed items are not saved, so the clicks must be written with the numbers that the remaining items will
  // get when the file is read.
  IdVector<ItemId, ItemId> numbers(candidates_.items().size());
  ItemId next{};
  for (CandidateId candidate{}; candidate < candidates_.end_id(); ++candidate) {
    if (candidates_.of_item(candidates_.item_of(candidate)) != candidate) continue;
    numbers[candidates_.item_of(candidate)] = next;
    ++next;
  }
  users_.write(frame);
  clicks_.write(
      users_.size(), [&](ItemId item) { return numbers[item]; }, write_if_full, frame);
  file.write(frame);
  file.finish();
  draft.commit();
}

std::unique_ptr<Recommender> Recommender::read(FramedReader& file, const InferenceSettings& inference) {
  auto recommender = std::make_unique<Recommender>(
      std::make_shared<TopicModel>(read_model(file, /*is_whole_file=*/false)), inference);
  if (!file.sections().contains(instants_section)) recommender->clock_ = Clock::local;
  Bytes frame;
  ByteReader rest(frame);
  const auto in = [&]() -> ByteReader& {
    if (rest.done()) {
      frame = file.next().value_or("");
      rest = ByteReader(frame);
    }
    return rest;
  };
  recommender->metadata_ = {.group_column = std::string(in().string()),
                            .num_posts = in().varint(),
                            .has_excerpts = in().below(2) == 1,
                            .has_integer_ids = in().below(2) == 1};
  recommender->clicks_learned_ = in().varint();
  recommender->blend_ = in().fixed<Blend>();
  recommender->candidates_.read(in);
  recommender->users_ = Vocabulary::read(in());
  recommender->clicks_.read(recommender->users_.size(), recommender->candidates_.items().size(), in);
  if (!in().done()) throw MalformedBytes();
  return recommender;
}

}  // namespace adlda
