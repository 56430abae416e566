#include "cli/command.h"
#include "cli/topic_table.h"
#include "io/binary_kinds.h"
#include "jobs/labelling.h"

namespace adlda {

void label_main(Context& context) {
  const std::string path = context.input[opt::out];
  TopicModel model = context.take_model();
  AtomicFile::reserve(path, context.guard(), model_magic);
  warn_if_misnamed(path, "a model", {}, context.console);
  model = label_model(std::move(model), context.input, {}, {}, context.workers, context.console);
  save_model(model, path, context.guard());
  context.console.note("wrote " + path);
  if (path != "-" && path != "/dev/stdout")
    context.console.summary(category_table(model.tagger->categories).substr(1));
}

}  // namespace adlda
