#include "cli/command.h"
#include "io/binary_kinds.h"
#include "jobs/reporting.h"

namespace adlda {
namespace {

void report_main(Context& context) {
  const std::string path = context.take_operand();
  const TopicModel model = load_model(path);
  AtomicFile file(context.input[opt::out]);
  warn_if_misnamed(context.input[opt::out], "an HTML page", {".html", ".htm"}, context.console);
  file.write(make_report(model, path, context.input, context.workers, context.console));
  file.commit();
  context.console.note("wrote " + context.input[opt::out]);
}

}  // namespace

Command report_command() {
  return {
      .name = "report",
      .operands = "MODEL [CORPUS...]",
      .summary =
          "Write one HTML page to explore the topics. A corpus adds each topic's scores and typical "
          "documents, and a column of times adds what is rising.",
      .example = "adlda report run held-out.txt --out topics.html",
      .parallelism = Parallelism::threads,
      .groups = {&opt::file_output, &opt::page, &opt::reading, &opt::times, &opt::periods, &opt::threading},
      .run = report_main};
}

}  // namespace adlda
