#include "cli/command.h"
#include "cli/shared_options.h"
#include "io/extensions.h"
#include "jobs/visualisation.h"
#include "model/exchange/arrays.h"
#include "model/exchange/counts_text.h"
#include "model/exchange/plda_model.h"
#include "model/exchange/vw_model.h"
#include "model/model_file.h"

namespace adlda {

enum class ExportFormat { counts, plda, vw, npy, pyldavis };
constexpr std::array<std::string_view, 5> names_of(ExportFormat /*tag*/) {
  return {"counts", "plda", "vw", "npy", "pyldavis"};
}

namespace {

class ExportCommand final : public Command {
 public:
  CommandInfo info() const override {
    return {"export", "MODEL [CORPUS...]", "Write a model for another tool. Only pyldavis uses a corpus.",
            "adlda export run --to counts --out counts.tsv", 1};
  }

  Options options() override {
    return Options{
               choice_option("to", "npy is the K x V probabilities, with the words in a .words.txt beside it",
                             format_)
                   .required(),
               text_option("out", "PATH", "the file to write, or - for standard output", out_).required(),
               number_option("bits", "B", "for vw: its -b (default 18, or that of an imported model)", bits_,
                             {1, max_vw_bits})} +
           reading_options(read_);
  }

  int run(Context& context) override {
    read_.paths = context.operands_from(1);
    if (!read_.paths.empty() && format_ != ExportFormat::pyldavis) {
      context.console.warn(fmt::format("--to {} has no use for a corpus", name_of(*format_)));
    }
    const TopicModel model = load_model(context.operands[0]);
    AtomicFile file(out_ == "-" ? "/dev/stdout" : out_);
    const std::string_view fitting = format_ == ExportFormat::npy        ? ".npy"
                                     : format_ == ExportFormat::pyldavis ? ".json"
                                     : format_ == ExportFormat::vw       ? ""
                                                                         : ".tsv";
    warn_if_misnamed(out_, fmt::format("the plain form of --to {}", name_of(*format_)), {fitting},
                     context.console);
    if (format_ == ExportFormat::counts) export_counts(model, file);
    if (format_ == ExportFormat::plda) export_plda(model, file);
    if (format_ == ExportFormat::vw) export_vw(model, bits_, file, context.console);
    if (format_ == ExportFormat::npy) export_npy(model, file);
    if (format_ == ExportFormat::pyldavis)
      export_pyldavis(model, mixes_for_pyldavis(model, read_, context.workers, context.console), file);
    if (format_ == ExportFormat::npy && out_ != "-") {
      AtomicFile words(std::filesystem::path(out_).replace_extension(".words.txt"));
      export_words(model, words);
      words.commit();
    }
    file.commit();
    return exit_done;
  }

 private:
  ReadOptions read_;
  std::optional<ExportFormat> format_;
  std::optional<std::size_t> bits_;
  std::string out_;
};

}  // namespace

std::unique_ptr<Command> make_export() { return std::make_unique<ExportCommand>(); }

}  // namespace adlda
