#include "cli/command.h"
#include "cli/results_json.h"
#include "cli/shared_options.h"
#include "cli/topic_table.h"
#include "jobs/trending.h"
#include "model/model_file.h"
#include "trends/bursts.h"

namespace adlda {
namespace {

class TrendsCommand final : public Command {
 public:
  CommandInfo info() const override {
    return {"trends",
            "MODEL CORPUS...",
            "Follow each topic's share over time, and list the bursts.",
            "adlda trends run posts.csv --time-column date --time-zone Asia/Shanghai",
            2,
            SIZE_MAX,
            Parallelism::ranks};
  }

  Options options() override {
    Options times = time_options(read_, period_);
    times[0].is_required = true;
    return times +
           Options{switch_option("json", "write JSON, with all shares and bursts", json_),
                   number_option("top", "N", "bursts in the table", top_, {1, 1e9})} +
           inference_options(inference_) + reading_options(read_);
  }

  int run(Context& context) override {
    read_.paths = context.operands_from(1);
    read_.times.keeps_own_clock = period_ != Period::hour;
    const TopicModel model = load_model(context.operands[0], context.workers.ranks);
    inference_.simd = context.cluster.common_simd();
    RecordStream records(read_, {}, &model.text, context.workers, context.console);
    const Timeline timeline =
        follow_topics(model, records, period_, inference_, context.workers, context.console);
    if (context.workers.ranks.is_root())
      context.console.result(json_ ? timeline_json(timeline, model) : as_text(timeline, model));
    return exit_done;
  }

 private:
  std::string as_text(const Timeline& timeline, const TopicModel& model) const {
    const std::vector<Burst> bursts = find_bursts(timeline);
    const std::string first = period_name(period_, timeline.rows().begin()->first);
    std::string text = fmt::format("{} in {} from {} to {}\n", counted(bursts.size(), "burst"),
                                   counted(timeline.rows().size(), name_of(period_)), first,
                                   period_name(period_, timeline.rows().rbegin()->first));
    if (bursts.empty()) return text;
    const WordLists words = spelt_out(find_top_words(model, 8), model.lexicon.words);
    text += fmt::format("\n{:{}} topic  share  usual  score  words\n", "period", first.size());
    for (const Burst& burst : std::span(bursts).first(std::min(top_, bursts.size()))) {
      text += fmt::format("{} {:5} {:5.1f}% {:5.1f}% {:6.0f}  {}\n", period_name(period_, burst.period),
                          burst.topic, 100 * burst.share, 100 * burst.usual_share, burst.score,
                          labelled(model.curation.of(burst.topic), words[burst.topic]));
    }
    return text;
  }

  ReadOptions read_;
  Period period_ = Period::day;
  InferenceOptions inference_;
  std::size_t top_ = 20;
  bool json_ = false;
};

}  // namespace

std::unique_ptr<Command> make_trends() { return std::make_unique<TrendsCommand>(); }

}  // namespace adlda
