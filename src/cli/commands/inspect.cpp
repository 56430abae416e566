#include <cmath>

#include "cli/command.h"
#include "cli/topic_table.h"
#include "jobs/inspection.h"

namespace adlda {
namespace {

std::string as_json(const Inspection& found) {
  return json_text({{"documents", found.totals.documents},
                    {"empty_documents", found.totals.empty_documents},
                    {"tokens", rounded(found.totals.tokens)},
                    {"vocabulary", found.vocabulary},
                    {"duplicates", found.totals.copies}});
}

std::string as_text(const Inspection& found) {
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

}  // namespace

void inspect_main(Context& context) {
  Inspection found =
      inspect_corpus(context.input, !context.input[opt::json], context.workers, context.console);
  found.totals.tokens = std::round(found.totals.tokens * 1e4) / 1e4;
  context.console.result(context.input[opt::json] ? as_json(found) : as_text(found));
}

}  // namespace adlda
