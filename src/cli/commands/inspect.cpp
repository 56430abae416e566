#include <cmath>

#include "cli/command.h"
#include "cli/topic_table.h"
#include "io/own_files.h"
#include "jobs/indexing.h"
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

std::string index_summary(const Input& input) {
  if (input.paths.size() > 1) throw InputError(input.paths[0] + " is an index", "inspect it alone");
  const std::shared_ptr<Store> store = open_store(input.paths[0], Database::Kind::reading, {});
  store->verify();
  const IndexState state = store->state();
  const std::size_t users = store->users().size();
  Json weights;
  std::vector<std::string> parts;
  for (const auto& [name, value] : state.blend.named()) {
    weights[name] = std::isfinite(value) ? Json(value) : Json();
    parts.push_back(fmt::format("{} {:.3g}", name, value));
  }
  if (input[opt::json])
    return json_text({{"posts", state.posts},
                      {"clicks", state.clicks},
                      {"users", users},
                      {"model", state.model_id},
                      {"weights", weights}});
  return fmt::format("posts    {}\nclicks   {}\nusers    {}\nmodel    {}\nweights  {}\n",
                     with_commas(state.posts), with_commas(state.clicks), with_commas(users), state.model_id,
                     fmt::join(parts, ", "));
}

}  // namespace

void inspect_main(Context& context) {
  Communicator& ranks = context.workers.ranks;
  if (any_rank(ranks, ranks.is_root() && is_index(context.input.paths[0])))
    return run_on_root(ranks, [&] { context.console.result(index_summary(context.input)); });
  Inspection found =
      inspect_corpus(context.input, !context.input[opt::json], context.workers, context.console);
  found.totals.tokens = std::round(found.totals.tokens * 1e4) / 1e4;
  context.console.result(context.input[opt::json] ? as_json(found) : as_text(found));
}

}  // namespace adlda
