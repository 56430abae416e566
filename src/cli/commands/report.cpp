#include "cli/command.h"
#include "io/binary_kinds.h"
#include "jobs/reporting.h"

namespace adlda {

void report_main(Context& context) {
  const std::string path = context.take_operand();
  const TopicModel model = load_model(path, context.guard());
  AtomicFile file(context.input[opt::out], context.guard());
  warn_if_misnamed(context.input[opt::out], "an HTML page", {".html", ".htm"}, context.console);
  file.write(make_report(model, path, context.input, context.workers, context.console));
  file.commit();
  context.console.note("wrote " + context.input[opt::out]);
}

}  // namespace adlda
