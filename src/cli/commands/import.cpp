#include "cli/command.h"
#include "corpus/text_options.h"
#include "io/binary_kinds.h"
#include "model/exchange/exchange.h"

namespace adlda {

void import_main(Context& context) {
  Input& input = context.input;
  const ImportFormat format = input[opt::import_format];
  TopicModel model = format == ImportFormat::counts ? import_counts(input.paths[0], input, context.guard())
                     : format == ImportFormat::plda ? import_plda(input.paths[0], input, context.guard())
                                                    : import_vw(input.paths[0], input, context.guard());
  // The other tool has fixed the vocabulary, which may well include single characters.
  if (!input.has(opt::single_characters)) input.set(opt::single_characters, SingleCharacters::keep);
  model.text = resolve_text_settings(input, {}, context.console);
  warn_if_misnamed(input[opt::out], "an adlda model", {}, context.console);
  save_model(model, input[opt::out], context.guard());
  context.console.note(fmt::format(
      "wrote {}: {}, {}, alpha {}, beta {}", input[opt::out], counted(model.num_topics(), "topic"),
      counted(model.lexicon.size(), "word"), model.priors.alpha[0], model.priors.beta));
}

}  // namespace adlda
