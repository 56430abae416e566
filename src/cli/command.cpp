#include "cli/command.h"

#include "jobs/indexing.h"
#include "jobs/inference.h"
#include "jobs/preparation.h"

namespace adlda {
namespace {

// Those that only call their job. The others are in commands/.

void tokenize_main(Context& context) { print_tokens(context.input, context.workers, context.console); }

void prepare_main(Context& context) {
  const std::uint64_t records =
      prepare_corpus(context.input, {}, context.input[opt::out], context.workers, context.console);
  context.console.note(fmt::format("wrote {} to {}", counted(records, "record"), context.input[opt::out]));
}

void index_main(Context& context) {
  TopicModel model = context.take_model();
  run_indexing(std::move(model), context.input, context.workers, context.console);
}

void infer_main(Context& context) {
  const TopicModel model = context.take_model();
  run_inference(model, context.input, context.workers, context.console);
}

}  // namespace

OptionGroups Command::all_groups() const {
  OptionGroups all = groups;
  if (parallelism != Parallelism::none) all.push_back(&opt::threading);
  return all;
}

std::vector<const OptionSpec*> Command::listed_options() const {
  std::vector<const OptionSpec*> options = options_in(all_groups());
  for (const OptionSpec* option : unlisted) std::erase(options, option);
  return options;
}

std::vector<Command> all_commands() {
  constexpr std::size_t any = SIZE_MAX;
  // clang-format off
  return {
    {"inspect", inspect_main, Parallelism::ranks, {"CORPUS...", 1, any},
     "Show what adlda reads in a corpus, or what an index holds.",
     "adlda inspect posts.csv",
     {&opt::reading, &opt::tokenizing, &opt::filters, &opt::weights, &opt::json_output}},
    {"tokenize", tokenize_main, Parallelism::ranks, {"CORPUS...", 1, any},
     "Print each document's tokens on a line, as train with the same flags would split it.",
     "adlda tokenize posts.csv | less",
     {&opt::reading, &opt::tokenizing, &opt::filters, &opt::borrowing}},
    {"prepare", prepare_main, Parallelism::ranks, {"CORPUS...", 1, any},
     "Tokenize a corpus once, into a file that every command takes as its CORPUS.",
     "adlda prepare posts.csv --min-docs 5 --out posts.corpus",
     {&opt::reading, &opt::tokenizing, &opt::filters, &opt::weights, &opt::file_output}},
    {"train", train_main, Parallelism::one_job, {"CORPUS...", 1, any},
     "Train a model. DIR gets model.adlda, checkpoints/ and metrics.jsonl.",
     "adlda train posts.csv --out run",
     {&opt::reading, &opt::tokenizing, &opt::filters, &opt::weights, &opt::modelling, &opt::categorizing,
      &opt::labelling, &opt::sampling, &opt::running, &opt::training, &opt::updating}},
    {"topics", topics_main, Parallelism::none, {"MODEL", 1, 1},
     "List a model's topics with their likeliest words.",
     "adlda topics run --words 15",
     {&opt::listing, &opt::json_output}},
    {"eval", eval_main, Parallelism::ranks, {"MODEL CORPUS...", 1, any},
     "Score topics on text: PMI, NPMI, UMass, diversity and perplexity. With labels, score the categories.",
     "adlda eval run held-out.txt",
     {&opt::reading, &opt::tokenizing, &opt::scoring, &opt::labelling, &opt::inference, &opt::json_output}},
    {"edit", edit_main, Parallelism::none, {"MODEL", 1, 1},
     "Name, merge and hide topics, in a new model. No topic's number changes.",
     "adlda edit run --name 7=Football --merge 3,9 --hide 12 --out edited.adlda",
     {&opt::editing, &opt::file_output}},
    {"label", label_main, Parallelism::threads, {"MODEL CORPUS...", 2, any},
     "Learn categories for a model, without training its topics. CORPUS has all the labels, which replace the "
     "model's, and unlabelled posts to learn from.",
     "adlda label run posts.csv --label-column tag --out tags.adlda",
     {&opt::labelling, &opt::categorizing, &opt::file_output, &opt::reading}},
    {"infer", infer_main, Parallelism::ranks, {"MODEL CORPUS...", 2, any},
     "Find the topics of new documents: one row for each, in order. On a pipe, each line is answered as it "
     "comes.",
     "adlda infer run posts.csv --group-by author --out users.jsonl",
     {&opt::reading, &opt::mix_output, &opt::tokenizing, &opt::inference},
     {&opt::tokenizer, &opt::dictionary, &opt::learn_words, &opt::single_characters, &opt::keep_function_words}},
    {"recommend", recommend_main, Parallelism::ranks, {"[MODEL | INDEX]", 0, 1},
     "For each user, text or profile, find the best candidates by words, topics and clicks. Without MODEL, "
     "both sides are outputs of infer.",
     "adlda recommend run --from posts.csv --clicks clicks.csv --excerpt 40",
     {&opt::recommending, &opt::clicking, &opt::ranking, &opt::recommending_text, &opt::reading, &opt::times, &opt::inference,
      &opt::json_output}},
    {"index", index_main, Parallelism::threads, {"MODEL [CORPUS...]", 1, any},
     "Store candidates and clicks for recommend and Python, or add them to an older index.",
     "adlda index run today.csv --clicks clicks.csv --from monday.index --expire 7 --out tuesday.index",
     {&opt::indexing, &opt::clicking, &opt::ranking, &opt::file_output, &opt::reading, &opt::times, &opt::inference}},
    {"compare", compare_main, Parallelism::one_job, {"CORPUS...", 1, any},
     "Train every combination of K, algorithm and weighting, list their time and quality, and recommend a "
     "K. Run it again to resume.",
     "adlda compare posts.txt --topics 50,100,200 --algorithms gibbs --out sweep",
     {&opt::comparing, &opt::reading, &opt::tokenizing, &opt::filters, &opt::sampling, &opt::running,
      &opt::json_output}},
    {"diff", diff_main, Parallelism::none, {"OLD NEW", 2, 2},
     "Show which topics are new, changed or faded in an update, or pair those of two models trained apart.",
     "adlda diff run-monday run-tuesday",
     {&opt::json_output}},
    {"trends", trends_main, Parallelism::ranks, {"MODEL CORPUS... --time-column NAME", 2, any},
     "Follow each topic's share over time, and list the bursts with their headlines.",
     "adlda trends run posts.csv --time-column date --time-zone Asia/Shanghai",
     {&opt::reading, &opt::times, &opt::periods, &opt::following, &opt::listing_bursts, &opt::json_output,
      &opt::inference}},
    {"report", report_main, Parallelism::threads, {"MODEL [CORPUS...]", 1, any},
     "Write one HTML page to explore the topics. A corpus adds each topic's scores and typical documents, "
     "and a column of times adds what is rising.",
     "adlda report run held-out.txt --out topics.html",
     {&opt::file_output, &opt::page, &opt::reading, &opt::times, &opt::periods}},
    {"doctor", doctor_main, Parallelism::one_job, {"", 0, 0},
     "Check a cluster, under the mpirun line that will train on it.",
     "mpirun --hostfile hostfile --bind-to none adlda doctor",
     {}},
    {"export", export_main, Parallelism::none, {"MODEL [CORPUS...]", 1, any},
     "Write a model for another tool, to a file or to - for standard output. Only pyldavis uses a corpus.",
     "adlda export run --to counts --out counts.tsv",
     {&opt::exporting, &opt::file_output, &opt::reading}},
    {"import", import_main, Parallelism::none, {"FILE", 1, 1},
     "Convert another tool's model.",
     "adlda import lda.model --from plda --alpha 0.1 --beta 0.01 --out old.adlda",
     {&opt::importing, &opt::file_output, &opt::tokenizing}},
  };
  // clang-format on
}

}  // namespace adlda
