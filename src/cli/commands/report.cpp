#include "cli/command.h"
#include "cli/shared_options.h"
#include "jobs/reporting.h"

namespace adlda {
namespace {

class ReportCommand final : public Command {
 public:
  CommandInfo info() const override {
    return {"report",
            "MODEL [CORPUS...]",
            "Write one HTML page to explore the topics. A corpus adds each topic's PMI and typical "
            "documents, and --time-column what is rising.",
            "adlda report run held-out.txt --out topics.html",
            1,
            SIZE_MAX,
            Parallelism::threads};
  }

  Options options() override {
    return Options{
               text_option("out", "FILE.html", "the page", report_.out).required(),
               text_option("title", "TEXT", "of the page", report_.title),
               choice_option("language", "of its labels (default: that of the topics)", report_.language)} +
           time_options(report_.read, report_.period) + reading_options(report_.read);
  }

  int run(Context& context) override {
    report_.read.paths = context.operands_from(1);
    report_.read.times.keeps_own_clock = report_.period != Period::hour;
    report_.model = context.operands[0];
    write_report(report_, context.workers, context.console);
    context.console.note("wrote " + report_.out);
    return exit_done;
  }

 private:
  ReportOptions report_;
};

}  // namespace

std::unique_ptr<Command> make_report() { return std::make_unique<ReportCommand>(); }

}  // namespace adlda
