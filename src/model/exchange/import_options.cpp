#include "model/exchange/import_options.h"

#include "base/strings.h"

namespace adlda {

double model_count_from(std::string_view field, const LineReader& lines) {
  const auto count = parse_number<double>(field);
  if (!count || !(*count >= 0 && *count <= 1e15)) {
    lines.fail(fmt::format("{} is not a count from 0 to the limit of 10^15", excerpt(field)),
               "correct it, or check the format");
  }
  return *count;
}

void finish_import(TopicModel& model, const Options& options, const LineReader& lines) {
  const std::size_t num_topics = model.counts.num_topics();
  if (model.lexicon.size() == 0)
    throw InputError(lines.place().file + " holds no model", "check the file and its format");
  if (num_topics > max_topics || num_topics != options[opt::import_topics].value_or(num_topics)) {
    throw InputError(
        fmt::format("{} has {} topics", lines.place().file, num_topics),
        fmt::format("the limit is {}, and {} must agree with the file", max_topics, opt::import_topics));
  }
  model.priors = {std::vector(num_topics, options[opt::import_alpha].value_or(assumed_alpha)),
                  options[opt::import_beta].value_or(assumed_beta)};
}

}  // namespace adlda
