#include "cli/command.h"
#include "cli/shared_options.h"
#include "jobs/reporting.h"

namespace adlda {
namespace {

class ReportCommand final : public Command {
 public:
  CommandInfo info() const override {
    return {
        "report",
        "MODEL [CORPUS...]",
        "Write one HTML page to explore the topics. A corpus adds each topic's PMI and typical documents.",
        "adlda report run held-out.txt --out topics.html",
        1,
        SIZE_MAX,
        Parallelism::threads};
  }

  Options options() override {
    return Options{text_option("out", "FILE.html", "the page", out_).required()} + reading_options(read_);
  }

  int run(Context& context) override {
    read_.paths = context.operands_from(1);
    write_report(context.operands[0], read_, out_, context.workers, context.console);
    context.console.note("wrote " + out_);
    return exit_done;
  }

 private:
  ReadOptions read_;
  std::string out_;
};

}  // namespace

std::unique_ptr<Command> make_report() { return std::make_unique<ReportCommand>(); }

}  // namespace adlda
