#include <cmath>

#include "base/json.h"
#include "cli/command.h"
#include "cli/shared_options.h"
#include "cli/topic_table.h"
#include "jobs/inspection.h"

namespace adlda {
namespace {

class InspectCommand final : public Command {
 public:
  CommandInfo info() const override {
    return {"inspect",
            "CORPUS...",
            "Show what adlda reads in a corpus.",
            "adlda inspect posts.csv --tokenizer weibo",
            1,
            SIZE_MAX,
            Parallelism::ranks};
  }

  Options options() override {
    return Options{switch_option("json", "write JSON", json_)} + reading_options(read_) +
           tokenizer_options(text_) + filter_options(text_) + Options{weighting_option(text_)};
  }

  int run(Context& context) override {
    read_.paths = context.operands;
    Inspection found = inspect_corpus(read_, text_, !json_, context.workers, context.console);
    found.totals.tokens = std::round(found.totals.tokens * 1e4) / 1e4;
    context.console.result(json_ ? as_json(found) : as_text(found));
    return exit_done;
  }

 private:
  static std::string as_json(const Inspection& found) {
    return json_text({{"documents", found.totals.documents},
                      {"empty_documents", found.totals.empty_documents},
                      {"tokens", rounded(found.totals.tokens)},
                      {"vocabulary", found.vocabulary},
                      {"duplicates", found.totals.copies}});
  }

  static std::string as_text(const Inspection& found) {
    std::string text =
        fmt::format("documents   {} ({} empty)\nduplicates  {}\ntokens      {}\nvocabulary  {}\n",
                    with_commas(found.totals.documents), with_commas(found.totals.empty_documents),
                    with_commas(found.totals.copies), with_commas(std::llround(found.totals.tokens)),
                    with_commas(found.vocabulary));
    if (found.vocabulary == 0) return text;
    text += fmt::format(
        "lengths     shortest {}, median {}, mean {:.1f}, 99% up to {}, longest {}\n\ndocuments  commonest "
        "words\n",
        found.length_quantile(0), found.length_quantile(0.5),
        found.totals.tokens / static_cast<double>(found.counted_documents), found.length_quantile(0.99),
        found.length_quantile(1));
    for (const Inspection::Word& word : found.commonest)
      text += fmt::format("{:>9}  {}\n", with_commas(word.documents), printable({word.word}));
    return text;
  }

  ReadOptions read_;
  TextOptions text_;
  bool json_ = false;
};

}  // namespace

std::unique_ptr<Command> make_inspect() { return std::make_unique<InspectCommand>(); }

}  // namespace adlda
