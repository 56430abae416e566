#include "cli/command.h"
#include "cli/shared_options.h"
#include "io/extensions.h"
#include "model/exchange/counts_text.h"
#include "model/exchange/plda_model.h"
#include "model/exchange/vw_model.h"
#include "model/model_file.h"

namespace adlda {

enum class ImportFormat { counts, plda, vw };
constexpr std::array<std::string_view, 3> names_of(ImportFormat /*tag*/) { return {"counts", "plda", "vw"}; }

namespace {

class ImportCommand final : public Command {
 public:
  CommandInfo info() const override {
    return {"import",
            "FILE",
            "Make a model of another tool's.",
            "adlda import lda.model --from plda --alpha 0.1 --beta 0.01 --out old.adlda",
            1,
            1};
  }

  Options options() override {
    return Options{
               choice_option("from", "plda is also ompi-lda's; vw is its --readable_model", format_)
                   .required(),
               text_option("out", "MODEL", "the file to write", out_).required(),
               number_option(
                   "alpha", "A",
                   fmt::format("as in training (default {}, or what a vw file says)", assumed_alpha),
                   import_.alpha, prior_range),
               number_option("beta", "B",
                             fmt::format("as in training (default {}, or vw's rho)", assumed_beta),
                             import_.beta, prior_range),
               number_option("topics", "K", "for counts whose last topics are empty", import_.topics,
                             topics_range),
               text_option("vocabulary", "FILE",
                           "for vw: words, one a line, to name the rows that they hash to",
                           import_.vocabulary_file),
               text_option("encoding", "NAME", "of the files", import_.encoding),
           } +
           tokenizer_options(text_);
  }

  int run(Context& context) override {
    const auto read = format_ == ImportFormat::counts ? import_counts
                      : format_ == ImportFormat::plda ? import_plda
                                                      : import_vw;
    TopicModel model = read(context.operands[0], import_);
    // The other tool chose the words, and may well have single characters among them.
    text_.single_characters = text_.single_characters.value_or(SingleCharacters::keep);
    model.text = resolve_text_settings(text_, nullptr, context.console);
    warn_if_misnamed(out_, "an adlda model", {}, context.console);
    save_model(model, out_);
    context.console.note(
        fmt::format("wrote {}: {}, {}, alpha {}, beta {}", out_, counted(model.num_topics(), "topic"),
                    counted(model.lexicon.size(), "word"), model.priors.alpha[0], model.priors.beta));
    return exit_done;
  }

 private:
  ImportOptions import_;
  TextOptions text_;
  std::optional<ImportFormat> format_;
  std::string out_;
};

}  // namespace

std::unique_ptr<Command> make_import() { return std::make_unique<ImportCommand>(); }

}  // namespace adlda
