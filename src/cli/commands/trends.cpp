#include "cli/command.h"
#include "cli/topic_table.h"
#include "io/file.h"
#include "jobs/trending.h"
#include "trends/trends_file.h"

namespace adlda {
namespace {

std::string as_text(const Trends& trends, std::size_t limit) {
  const Timeline& timeline = trends.history.timeline;
  const std::string first = trends.name_of(timeline.rows().begin()->first);
  std::string text = fmt::format("{} in {} from {} to {}\n", counted(trends.events.size(), "burst"),
                                 counted(timeline.rows().size(), name_of(timeline.period())), first,
                                 trends.name_of(timeline.rows().rbegin()->first));
  if (trends.events.empty()) return text;
  text += fmt::format("\n{:{}} topic  share  usual  score  headline (words)\n", "period", first.size());
  for (const auto& [burst, story, related_bursts] :
       std::span(trends.events).first(std::min(limit, trends.events.size()))) {
    text += fmt::format("{} {:5} {:5.1f}% {:5.1f}% {:6.0f}  {} ({})\n", trends.name_of(burst.period),
                        burst.topic, 100 * burst.share, 100 * burst.usual_share, burst.score,
                        printable({story.headline}), printable(story.words));
  }
  return text;
}

}  // namespace

void trends_main(Context& context) {
  const TopicModel model = context.take_model();
  const Input& input = context.input;
  const std::string out = input[opt::trends_file];
  run_on_root(context.workers.ranks, [&] {
    if (!out.empty()) AtomicFile::reserve(out, context.guard());
  });
  const std::optional<Trends> trends = follow_topics(model, input, context.workers, context.console);
  run_on_root(context.workers.ranks, [&] {
    if (!trends) return;
    if (!out.empty()) {
      AtomicFile file(out, context.guard());
      write_trends(*trends, [&](std::string_view piece) { file.write(piece); });
      file.commit();
    }
    if (!input[opt::json]) return context.console.result(as_text(*trends, input[opt::listed_bursts]));
    write_trends(*trends, [&](std::string_view piece) { context.console.result(piece); });
  });
}

}  // namespace adlda
