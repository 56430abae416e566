#include "cli/command.h"
#include "cli/results_json.h"
#include "cli/topic_table.h"
#include "model/model_file.h"

namespace adlda {
namespace {

class TopicsCommand final : public Command {
 public:
  CommandInfo info() const override {
    return {
        "topics", "MODEL", "List a model's topics with their likeliest words.", "adlda topics run --words 15",
        1,        1};
  }

  Options options() override {
    return {number_option("words", "N", "for each topic", num_words_, {1, 1e9}),
            switch_option("json", "write JSON", json_)};
  }

  int run(Context& context) override {
    const TopicModel model = load_model(context.operands[0]);
    const TopWords top = find_top_words(model, num_words_);
    context.console.result(json_ ? topics_json(model, top) : as_text(model, top));
    return exit_done;
  }

 private:
  static std::string as_text(const TopicModel& model, const TopWords& top) {
    const std::vector<double> shares = model.topic_shares();
    const WordLists words = spelt_out(top, model.lexicon.words);
    std::string table = "topic   share  words\n";
    for (std::size_t topic = 0; topic < top.size(); ++topic) {
      table += fmt::format("{:5} {:6.2f}%  {}\n", topic, 100 * shares[topic],
                           labelled(model.curation.of(topic), words[topic]));
    }
    return table;
  }

  std::size_t num_words_ = default_scored_words;
  bool json_ = false;
};

}  // namespace

std::unique_ptr<Command> make_topics() { return std::make_unique<TopicsCommand>(); }

}  // namespace adlda
