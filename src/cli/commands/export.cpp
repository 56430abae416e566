#include "cli/command.h"
#include "io/binary_kinds.h"
#include "jobs/inference.h"
#include "model/exchange/exchange.h"

namespace adlda {

void export_main(Context& context) {
  const std::string path = context.take_operand();
  const std::string out = context.input[opt::out];
  const ExportFormat format = context.input[opt::export_format];
  if (!context.input.paths.empty() && format != ExportFormat::pyldavis) {
    context.console.warn(fmt::format("--to {} has no use for a corpus", name_of(format)));
  }
  const TopicModel model = load_model(path, context.guard());
  AtomicFile file(out == "-" ? "/dev/stdout" : out, context.guard());
  const std::string_view fitting = format == ExportFormat::npy        ? ".npy"
                                   : format == ExportFormat::pyldavis ? ".json"
                                   : format == ExportFormat::vw       ? ""
                                                                      : ".tsv";
  warn_if_misnamed(out, fmt::format("the plain form of --to {}", name_of(format)), {fitting},
                   context.console);
  if (format == ExportFormat::counts) export_counts(model, file);
  if (format == ExportFormat::plda) export_plda(model, file);
  if (format == ExportFormat::vw) export_vw(model, context.input[opt::bits], file, context.console);
  if (format == ExportFormat::npy) export_npy(model, file);
  if (format == ExportFormat::pyldavis)
    export_pyldavis(model, mixes_for_pyldavis(model, context.input, context.workers, context.console), file);
  if (format == ExportFormat::npy && out != "-") {
    AtomicFile words(std::filesystem::path(out).replace_extension(".words.txt"), context.guard());
    export_words(model, words);
    words.commit();
  }
  file.commit();
}

}  // namespace adlda
