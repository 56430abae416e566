#include "jobs/list_source.h"

#include <sstream>

#include "base/strings.h"
#include "jobs/post_reading.h"
#include "model/model_file.h"
#include "recommend/clicks/learning.h"

namespace adlda {
namespace {

/// What the other ranks need of an index, apart from its model.
struct SharedContents {
  IndexState state;
  Changes changes;

  friend auto fields_of(SharedContents& shared) {
    IndexState& state = shared.state;
    return std::tie(shared.changes, state.posts_ever, state.clicks, state.last_post, state.last_click,
                    state.blend.weights, state.blend.popular_half_life, state.blend.own_half_life,
                    state.blend.is_given, state.group_column, state.time_zone, state.has_post_times);
  }
};

}  // namespace

ListSource::ListSource(std::shared_ptr<const TopicModel> model, const Options& options)
    : model_(std::make_shared<MatchingModel>(std::move(model), index_settings(options).inference)) {}

ListSource::ListSource(LiveIndex& index) : store_(index.store()) {
  Replica replica = index.current();
  model_ = replica.recommender->model();
  state_ = std::move(replica.state);
  recommender_ = std::move(replica.recommender);
}

ListSource::ListSource(const std::filesystem::path& path, const Options& options, Communicator& ranks) {
  SharedContents shared = make_on_root(ranks, [&] {
    store_ = open_store(path, Database::Kind::reading, index_settings(options));
    Store::Reading all = store_->read_all();
    model_ = std::move(all.model);
    return SharedContents{std::move(all.state), std::move(all.changes)};
  });
  state_ = std::move(shared.state);
  contents_ = std::move(shared.changes);
  if (ranks.size() == 1) return;
  std::istringstream bytes(make_on_root(ranks, [&] {
    std::ostringstream written;
    write_model(*model_->topics, writer_of(written));
    return std::move(written).str();
  }));
  if (ranks.is_root()) return;
  FramedReader file(source_of(bytes), model_kind);
  model_ = std::make_shared<MatchingModel>(std::make_shared<TopicModel>(read_model(file)),
                                           index_settings(options).inference);
}

void ListSource::add_posts(RecordStream& records, std::size_t excerpt_characters, std::vector<Digest>* ids,
                           Messages& messages) {
  if (state_.posts_ever > 0 && ascii_lower(records.group_column()) != ascii_lower(state_.group_column))
    throw InputError("the index's posts were pooled in another way",
                     fmt::format("give the same {}", opt::group_from_by));
  state_.group_column = records.group_column();
  // A post without an id gets a number that no stored post has.
  std::uint64_t last_number = state_.posts_ever;
  for (const PackedPosts& post : contents_.posts)
    last_number = std::max<std::uint64_t>(last_number, parse_number<std::uint32_t>(post.name()).value_or(0));

  std::vector<PackedPosts> posts;
  Vocabulary own_ids;
  std::size_t num_repeated = 0;
  const PostReader reader{model_->analyzer, excerpt_characters, last_number};
  state_.has_post_times |= reader.read(records, Consumers::all_ranks, [&](AnalyzedPost post) {
    const std::string id = plain_id(post.name);
    if (ids != nullptr) ids->emplace_back(id);
    const std::size_t num_ids = own_ids.size();
    num_repeated += !post.has_group && to_index(own_ids.add(id)) < num_ids ? 1 : 0;
    post.record += static_cast<std::uint64_t>(state_.last_post) + 1;
    if (!post.is_hidden) posts.emplace_back(post);
  });
  if (num_repeated > 0)
    messages.warn(fmt::format("{} of the file {} the id of an earlier one; a list holds an id once",
                              counted(num_repeated, "candidate"), num_repeated == 1 ? "has" : "have"));
  std::erase_if(contents_.posts,
                [&](const PackedPosts& post) { return own_ids.contains(plain_id(post.name())); });
  std::ranges::move(posts, std::back_inserter(contents_.posts));
}

void ListSource::add_clicks(const PairLog& log, Communicator& ranks, Messages& messages) {
  contents_.clicks = make_on_root(ranks, [&] {
    Vocabulary known;
    Vocabulary unknown;
    for (const PackedPosts& post : contents_.posts) known.add(plain_id(post.name()));
    ClickBatch clicks = std::move(contents_.clicks);
    auto order = static_cast<std::uint32_t>(state_.last_click);
    log.for_each([&](std::string_view id) { return known.contains(id); }, messages,
                 [&](std::string_view user, std::string_view item, std::optional<Instant> time) {
                   clicks.add(user, item, click_time(time), ++order);
                   if (!known.contains(item)) unknown.add(item);
                 });
    if (unknown.size() > 0)
      messages.warn(fmt::format("{} of {}, such as {}, {} no candidate's, so those clicks are left out",
                                counted(unknown.size(), "item"), log.name(), excerpt(unknown[word_at(0)]),
                                unknown.size() == 1 ? "is" : "are"));
    return clicks;
  });
  has_new_clicks_ = true;
}

const Recommender& ListSource::finish(std::optional<double> half_life, ThreadPool& threads,
                                      Messages& messages) {
  if (recommender_) return *recommender_;
  const auto made =
      std::make_shared<Recommender>(model_, std::move(contents_), state_.blend, threads, half_life);
  recommender_ = made;
  if (!has_new_clicks_ || !learns_blend_ || made->view().clicks.size() == 0) return *made;
  const LearnedBlend learned = [&] {
    const Recommender::View view = made->view();
    return learn_blend(view.candidates, view.clicks, threads, [] {});
  }();
  messages.note(learned.summary);
  made->apply({}, learned.blend, threads);
  return *made;
}

}  // namespace adlda
