#include <fmt/format.h>

#include "api/calls.h"
#include "api/internals.h"
#include "base/machine.h"
#include "base/strings.h"
#include "options/table.h"
#include "recommend/index/live_index.h"
#include "recommend/index/stored_posts.h"

namespace adlda {
namespace {

std::string checked_id(std::string_view id, std::string_view name) {
  if (id.empty()) throw InputError(fmt::format("{} is empty", name), "give each one");
  return checked_text(id, name);
}

bool is_integer(const std::string& id) {
  const auto number = parse_number<std::int64_t>(id);
  return number && std::to_string(*number) == id;
}

/// `size` is roughly the number of texts to analyse or of clicks to learn from.
UpdateOutcome write_to(LiveIndex& index, IndexUpdate update, std::size_t size,
                       const OnWarning& on_warning = {}) {
  ThreadPool threads(threads_for_texts(size));
  Warnings warnings(on_warning);
  Messages silence;
  return spelling_errors(
      [&] { return index.write(std::move(update), threads, on_warning ? warnings : silence); });
}

}  // namespace

Index::Index(const Model& model) : Index(LiveIndex::create(Internals::shared(model))) {}

Index Index::open(const std::filesystem::path& path) {
  Index index(LiveIndex::open(path, {}));
  index.live_->current();  // A damaged file is refused now, and the first query need not wait.
  return index;
}

Index Index::load(const std::filesystem::path& path) {
  Index index(LiveIndex::load(path, {}));
  index.live_->current();
  return index;
}

void Index::save(const std::filesystem::path& path) const {
  FileGuard guard;
  live_->save(path, guard);
}

Model Index::model() const { return Internals::model_of(live_->recommender()->model()->topics); }

void Index::set_model(const Model& model, const OnWarning& on_warning) {
  write_to(*live_, {.model = Internals::shared(model)}, status().posts, on_warning);
}

void Index::add(const std::vector<Post>& posts) {
  if (posts.empty()) return;
  IndexUpdate update;
  update.has_integer_ids = live_->store()->state().has_integer_ids;
  for (const auto& [id, text, time, author] : posts) {
    StoredPost post{.id = checked_id(id, "a post's id"), .time = time};
    post.author = checked_text(author, "a post's author");
    set_content(post, checked_document(text, update.posts.size() + 1));
    update.posts.push_back(std::move(post));
    update.has_integer_ids &= is_integer(id);
  }
  write_to(*live_, std::move(update), posts.size());
}

void Index::click(const std::vector<Click>& clicks) {
  if (clicks.empty()) return;
  IndexUpdate update;
  for (const auto& [user, item, time] : clicks)
    update.clicks.add(plain_id(checked_id(user, "a click's user")),
                      plain_id(checked_id(item, "a click's item")), click_time(time));
  write_to(*live_, std::move(update), clicks.size());
}

std::size_t Index::remove(const std::vector<std::string>& ids) {
  return write_to(*live_, {.removed = ids}, ids.size()).num_removed;
}

void Index::expire(std::chrono::sys_seconds before) {
  write_to(*live_, {.expire_before = before}, status().posts);
}

void Index::learn() {
  ThreadPool threads(core_budget());
  Messages silence;
  live_->learn(threads, silence);
}

std::vector<Match> Index::recommend(const Query& query) const {
  spelling_errors([&] {
    opt::top.check(std::uint64_t{query.top});
    opt::min_score.check(query.min_score);
  });
  const Replica replica = live_->current();
  const Analyzer& analyzer = replica.recommender->model()->analyzer;
  std::vector<AnalyzedPost> posts;
  if (!query.text.empty())
    posts.push_back(analyzer.with_tokens(checked_text(query.text, "the text"), {},
                                         std::bind_front(analyze_post, std::cref(analyzer))));
  std::vector<Match> matches;
  {
    const Recommender::View view = replica.recommender->view();
    const auto allowed = query.allow ? view.find_items(*query.allow) : std::unordered_set<ItemId>();
    const ListRules rules{query.top, default_topic_weight, RepeatedMatches::drop, [&](CandidateId candidate) {
                            return !query.allow || allowed.contains(view.candidates.item_of(candidate));
                          }};
    matches = view.recommend({query.user, !query.user.empty(), posts}, rules);
  }
  std::erase_if(matches, [&](const Match& match) { return match.score < query.min_score; });
  live_->store()->add_excerpts(matches, replica.state.excerpt);
  return matches;
}

IndexStatus Index::status() const {
  const IndexState state = live_->store()->state();
  return {state.posts, state.clicks, state.model_id};
}

std::map<std::string, double> Index::weights() const {
  const auto named = live_->store()->state().blend.named();
  return {named.begin(), named.end()};
}

}  // namespace adlda
