#include <fmt/format.h>

#include "api/calls.h"
#include "api/internals.h"
#include "base/machine.h"
#include "base/parallel_map.h"
#include "options/table.h"
#include "recommend/recommender.h"

namespace adlda {
namespace {

AnalyzedPost analyzed(const Analyzer& analyzer, std::string_view text) {
  return analyzer.with_tokens(text, {}, std::bind_front(analyze_post, std::cref(analyzer)));
}

std::string checked_id(std::string_view id, std::string_view name) {
  if (id.empty()) throw InputError(fmt::format("{} is empty", name), "give each one");
  return checked_text(id, name);
}

void check_clock(const Recommender& index, std::optional<Instant> time) {
  if (time && index.clock() == Clock::local)
    throw InputError("this index is from a release that stored times without their zone", "make it afresh");
}

}  // namespace

Index::Index(const Model& model) : Index(std::make_shared<Recommender>(Internals::shared(model))) {}

Index Index::load(const std::filesystem::path& path) {
  FileGuard guard;
  FramedReader file(source_of(path, guard), Recommender::file_kind);
  return Index(Recommender::read(file));
}

void Index::save(const std::filesystem::path& path) const {
  FileGuard guard;
  recommender_->save(path, guard);
}

Model Index::model() const { return Internals::model_of(recommender_->model()); }

void Index::add(const std::vector<Post>& posts) {
  if (posts.empty()) return;
  PostBatch batch{std::vector<PostBatch::Entry>(posts.size())};
  ThreadPool threads(threads_for_texts(posts.size()));
  const auto bad = for_each_until_bad(threads, posts.size(), [&](std::size_t index, std::size_t) {
    AnalyzedPost post = analyzed(recommender_->analyzer(), checked_document(posts[index].text, index + 1));
    post.record = index;
    post.name = checked_id(posts[index].id, "a post's id");
    post.time = posts[index].time;
    check_clock(*recommender_, post.time);
    batch.entries[index] = PostBatch::Entry::of(post);
  });
  if (bad) throw InputError(bad->message);
  spelling_errors([&] { recommender_->add(std::move(batch), {}); });
}

void Index::click(const std::vector<Click>& clicks) {
  ClickBatch batch = recommender_->look_up_clicks([&](const Vocabulary&,
                                                      const Recommender::VisitClick& visit) {
    for (const auto& [user, item, time] : clicks) {
      check_clock(*recommender_, time);
      visit(plain_id(checked_id(user, "a click's user")), plain_id(checked_id(item, "a click's item")), time);
    }
  });
  if (batch.unknown_items.size() > 0)
    throw InputError("the index has no post " + excerpt(batch.unknown_items[word_at(0)]),
                     "add a post before its clicks");
  recommender_->click(std::move(batch));
  if (!recommender_->is_due_to_learn()) return;
  ThreadPool threads(core_budget());
  Messages silence;
  recommender_->learn(threads, silence);
}

std::size_t Index::remove(const std::vector<std::string>& ids) { return recommender_->remove(ids); }

std::vector<Match> Index::recommend(const Query& query) const {
  spelling_errors([&] { opt::top.check(std::uint64_t{query.top}); });
  std::vector<AnalyzedPost> posts;
  if (!query.text.empty())
    posts.push_back(analyzed(recommender_->analyzer(), checked_text(query.text, "the text")));
  const ListRules rules{query.top, default_topic_weight, RepeatedMatches::drop,
                        [](CandidateId) { return true; }};
  return recommender_->view().recommend(query.user, posts, rules);
}

}  // namespace adlda
