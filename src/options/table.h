#pragma once

#include "base/ids.h"
#include "base/simd.h"
#include "base/choices.h"
#include "options/option.h"

namespace adlda {

constexpr std::uint64_t max_sweeps = 1'000'000'000;
constexpr std::size_t max_threads = 1024;
constexpr std::size_t max_vw_bits = 29;
constexpr double max_prior = 1e6;

/// Every option is declared here, once. An entry becomes a flag, with help and completion, of each command
/// that takes its group, and a Python parameter if `adlda.LDA` takes the group.
namespace opt {

using enum Use;
using Text = std::string;
using Whole = std::uint64_t;
template <class T>
using Maybe = std::optional<T>;
template <class T>
using List = std::vector<T>;
constexpr Range prior_range{0, max_prior, true};

// clang-format off
inline OptionGroup reading{"Input"};
inline const Option<Maybe<Format>> format{reading, {"format", common, "",
    "the files' format (default: by their names, or else `tokens`, which is a document on each line)"}};
inline const Option<Text> text_column{reading, {"text-column", common, "NAME",
    "the column or key with the text. `a.b` reaches into an object"}, "text"};
inline const Option<Text> id_column{reading, {"id-column", rare, "NAME",
    "the column that names each document (default `id`, where there is one)"}};
inline const Option<Text> group_by{reading, {"group-by", common, "COLUMN",
    "make one document of all rows with the same value in this column, such as an author"}};
inline const Option<Text> encoding{reading, {"encoding", common, "NAME",
    "the files' encoding, such as gb18030"}, "UTF-8"};
inline const Option<Text> vocabulary{reading, {"vocabulary", rare, "FILE",
    "the words behind the ids of the formats ldac, uci and mm"}};
inline const Option<bool> no_header{reading, {"no-header", rare, "",
    "the table has no header, so its columns are named 1, 2 and so on"}};
inline const Option<Maybe<Separator>> separator{reading, {"separator", rare, "",
    "the separator of a table's cells (default: as in its header). hive is the byte 1"}};
inline const Option<Maybe<Quoting>> quoting{reading, {"quoting", rare, "",
    "how a quote is written inside a cell: doubled, after a backslash as by Spark, or just as it is"}};
inline const Option<BadRecords> bad_records{reading, {"bad-records", rare, "",
    "whether a record that cannot be read stops the job or is an empty document"}, BadRecords::stop};

inline OptionGroup times{"Times"};
inline const Option<Text> time_column{times, {"time-column", common, "NAME",
    "the column with each record's time"}};
inline const Option<Text> time_zone{times, {"time-zone", common, "ZONE",
    "the zone of times that name none, and the clock of periods, such as Asia/Shanghai or +08:00"}};
inline const Option<Text> time_format{times, {"time-format", rare, "PATTERN",
    "how ambiguous times are written, such as '%m/%d/%Y %I:%M:%S %p', or `spreadsheet` for serial numbers"}};
inline const Option<Maybe<int>> year{times, {"year", rare, "N",
    "the year of times that lack one", {1000, 9999}}};

inline OptionGroup periods{"Times"};
inline const Option<Period> period{periods, {"period", common, "",
    "the span that posts are counted by. Weeks start on Monday"}, Period::day};

inline OptionGroup following{"Times"};
inline const Option<Text> earlier_trends{following, {"from", common, "FILE",
    "add the posts to this earlier result, which was made with the model or with one that it is an update of"}};

inline OptionGroup tokenizing{"Words"};
inline const Option<Maybe<TokenizerChoice>> tokenizer{tokenizing, {"tokenizer", common, "",
    "how text becomes words. `spaces` keeps tokens as typed. `words` breaks raw text, Chinese too, and drops "
    "function words. `weibo` also drops HTML, links and spam. `auto`, the default, goes by the text"}};
inline const Option<List<Text>> dictionary{tokenizing, {"dictionary", common, "FILE",
    "words to keep whole, one on each line"}};
inline const Option<List<Text>> stopwords{tokenizing, {"stopwords", common, "FILE", "more words to drop"}};
inline const Option<Maybe<LearnWords>> learn_words{tokenizing, {"learn-words", rare, "",
    "whether to learn names, slang and phrases from the text (default on, for words and weibo)"}};
inline const Option<Maybe<SingleCharacters>> single_characters{tokenizing, {"single-characters", rare, "",
    "what to do with Chinese characters that are part of no word (default drop, for words and weibo)"}};
inline const Option<bool> keep_function_words{tokenizing, {"keep-function-words", rare, "",
    "do not use the built-in stop lists"}};
inline const Option<Text> list_encoding{tokenizing, {"list-encoding", rare, "NAME",
    "the encoding of dictionaries, stop lists and seeds"}, "UTF-8"};

inline OptionGroup filters{"Words"};
inline const Option<Maybe<Whole>> min_docs{filters, {"min-docs", common, "N",
    "drop words that fewer documents have", {0, 1e15}}};
inline const Option<Maybe<double>> max_share{filters, {"max-share", rare, "F",
    "drop words that more than this share of the documents have", {0, 1, true}}};
inline const Option<bool> distinct{filters, {"distinct", rare, "",
    "count copies and near-copies of a document once, as weibo does by default. Each keeps its row in the results"}};
inline const Option<bool> keep_copies{filters, {"keep-copies", rare, "", "count every copy, also under weibo"}};

inline OptionGroup weights{"Words"};
inline const Option<Maybe<Weighting>> weighting{weights, {"weighting", rare, "",
    "how counts become weights. tf, the default, is the counts themselves"}};

inline OptionGroup modelling{"Model"};
inline const Option<Maybe<Whole>> topics{modelling, {"topics", common, "K",
    "the number of topics (default: by the corpus's size, or as an earlier model or seeds have it)", {1, max_topics}}};
inline const Option<Maybe<Algorithm>> algorithm{modelling, {"algorithm", common, "",
    "the trainer (default gibbs). mixture gives each document one topic, which suits clustering"}};
inline const Option<Text> seeds{modelling, {"seeds", common, "FILE",
    "lines of `name: word word`, which give categories and steer the first topics"}};
inline const Option<bool> exhaustive{modelling, {"exhaustive", rare, "",
    "every document belongs to one of the categories. Without it, a document may belong to none"}};

inline OptionGroup labelling{"Model"};
inline const Option<Text> label_column{labelling, {"label-column", common, "NAME",
    "the column with some rows' categories"}};

inline OptionGroup sampling{"Model"};
inline const Option<Maybe<Whole>> sweeps{sampling, {"sweeps", common, "N",
    "passes over the corpus, in all. By default gibbs stops at convergence, mixture makes 200, batch-vb 50 "
    "and online-vb 10", {1, max_sweeps}}};
inline const Option<Whole> seed{sampling, {"seed", common, "N",
    "the seed of all random choices", {0, 0x1p64}}, 1};
inline const Option<Maybe<double>> alpha{sampling, {"alpha", rare, "A",
    "the prior of each topic in a document. Left out, it is learned", prior_range}};
inline const Option<Maybe<double>> beta{sampling, {"beta", rare, "B",
    "the prior of each word in a topic. Left out, it is learned", prior_range}};
inline const Option<Maybe<Whole>> shards{sampling, {"shards", rare, "N",
    "the parts of the corpus that are sampled separately (default: one for each thread). The same number "
    "gives the same model on any ranks and threads", {1, 65'536}}};
inline const Option<Maybe<Simd>> simd{sampling, {"simd", rare, "",
    "the instruction set (default: the best that all processors have)"}};
inline const Option<Whole> minibatch{sampling, {"minibatch", rare, "N",
    "for online-vb: the documents in each update", {1, 1e12}}, 4096};
inline const Option<double> kappa{sampling, {"kappa", rare, "X",
    "for online-vb: update t has the step size (tau0 + t)^-kappa", {0, 1}}, 0.5};
inline const Option<double> tau0{sampling, {"tau0", rare, "X",
    "for online-vb: a larger value slows the first updates", {0, 1e12}}, 1};
inline const Option<bool> no_memory_check{sampling, {"no-memory-check", rare, "",
    "start even if the run seems not to fit in memory"}};

inline OptionGroup updating{"Updating a model"};
inline const Option<Text> from{updating, {"from", common, "MODEL",
    "update this model with new text, and keep its topics' numbers"}};
inline const Option<Whole> new_topics{updating, {"new-topics", common, "N",
    "add up to N topics, for what no old one covers. 0 keeps their number", {0, max_topics}}, 10};
inline const Option<double> keep{updating, {"keep", rare, "F",
    "the share of the old counts that stays. Left out, it rises where the new text is small", {0, 1}}, 0.5};

inline OptionGroup running{"Run"};
inline const Option<Text> run_folder{running, {"out", required, "DIR",
    "the folder for the model and its checkpoints; for compare, for each run and the plot"}};
inline const Option<Text> test{running, {"test", common, "FILE",
    "held-out text to score the topics on (default: a sample of the corpus)"}};
inline const Option<Whole> eval_every{running, {"eval-every", rare, "N",
    "the sweeps between scorings", {1, max_sweeps}}, 10};
inline const Option<Maybe<Whole>> checkpoint_every{running, {"checkpoint-every", rare, "N",
    "the sweeps between checkpoints (default: about a minute's); a signal saves too", {1, max_sweeps}}};
inline const Option<MergeMethod> merge{running, {"merge", rare, "",
    "whether ranks exchange the whole matrix of counts, or only its changed cells"}, MergeMethod::automatic};

inline OptionGroup training{"Run"};
inline const Option<bool> resume{training, {"resume", common, "",
    "resume the folder's run, or start it if there is none"}};
inline const Option<bool> take_over{training, {"take-over", rare, "",
    "when resuming, take the folder from a run that still holds it"}};
inline const Option<Text> doc_topics{training, {"doc-topics", rare, "FILE",
    "also write the topic mixes of the training documents"}};
inline const Option<ProgressStyle> progress{training, {"progress", rare, "",
    "how to show progress. live overwrites one line, which suits a terminal"}, ProgressStyle::automatic};

inline OptionGroup threading{"Run"};
inline const Option<Maybe<Whole>> threads{threading, {"threads", rare, "N",
    "the threads of each rank (default: its share of the cores)", {1, max_threads}}};

inline OptionGroup comparing{"Runs to compare"};
inline const Option<List<Whole>> compared_topics{comparing, {"topics", required, "K",
    "the numbers of topics", {1, max_topics}}};
inline const Option<List<Algorithm>> algorithms{comparing, {"algorithms", common, "",
    "the trainers (default: all but mixture)"}};
inline const Option<List<Weighting>> weightings{comparing, {"weightings", common, "",
    "the weightings (default tf)"}};

inline OptionGroup inference{"Inference"};
inline const Option<Maybe<InferenceMethod>> method{inference, {"method", rare, "",
    "how to infer a document's topics (default: as the model was trained)"}};
inline const Option<Whole> inference_seed{inference, {"seed", rare, "N",
    "the seed of Gibbs inference", {0, 0x1p64}}, 1};
inline const Option<Maybe<Whole>> inference_sweeps{inference, {"sweeps", rare, "N",
    "the sweeps that Gibbs inference averages; more give less noise (default 24 or more, and 6 for "
    "recommend)", {1, max_sweeps}}};

inline OptionGroup recommending{"Matching"};
inline const Option<Text> queries{recommending, {"for", common, "FILE", "the queries (default: the users of the clicks)"}};
inline const Option<Text> candidates{recommending, {"from", common, "FILE",
    "the candidates. If it is the queries' file, no query matches itself"}};
inline const Option<Whole> top{recommending, {"top", common, "N",
    "the matches for each query", {1, 1e9}}, 10};
inline const Option<Text> exclude{recommending, {"exclude", common, "FILE",
    "a log of pairs to leave out, each a query's id and a candidate's, or an earlier output"}};
inline const Option<double> min_score{recommending, {"min-score", rare, "F", "leave out weaker matches", {0, 1e9}}, 0};

inline OptionGroup clicking{"Clicks"};
inline const Option<Text> clicks{clicking, {"clicks", common, "LOG",
    "a table of who clicked what, and when. Nobody is offered what they have clicked"}};
inline const Option<Text> user_column{clicking, {"user-column", rare, "NAME", "the log's column of users"}};
inline const Option<Text> item_column{clicking, {"item-column", rare, "NAME", "the log's column of items"}};
inline const Option<Text> event_column{clicking, {"event-column", rare, "NAME",
    "the log's column that says what each row is, such as a click or a dislike"}};
inline const Option<List<Text>> events{clicking, {"events", common, "click,like",
    "count only the log's rows with one of these events"}};

inline OptionGroup indexing{"Index"};
inline const Option<Text> older_index{indexing, {"from", common, "OLD",
    "add to this index. A post takes the place of an older one with its id"}};
inline const Option<Maybe<double>> expire{indexing, {"expire", common, "DAYS",
    "drop the posts and clicks that are this much older than the newest", {0, 1e6, true}}};
inline const Option<Whole> stored_excerpt{indexing, {"excerpt", rare, "N",
    "store N characters of each post, for recommend to show", {0, 1e6}}, 0};

inline OptionGroup recommending_text{"Matching text, with a MODEL"};
inline const Option<Text> group_for_by{recommending_text, {"group-for-by", common, "COLUMN",
    "make one query of all rows with the same value in this column, such as a user"}};
inline const Option<Text> group_from_by{recommending_text, {"group-from-by", common, "COLUMN",
    "the same for the candidates"}};
inline const Option<double> topic_weight{recommending_text, {"topic-weight", rare, "F",
    "from 0, words alone, to 1, topics alone", {0, 1}}, 0.15};
inline const Option<RepeatedMatches> repeats{recommending_text, {"repeats", rare, "",
    "whether a list may hold near-copies of its better matches"}, RepeatedMatches::drop};
inline const Option<Maybe<double>> half_life{recommending_text, {"half-life", common, "DAYS",
    "the age at which a candidate, or a post in a profile, counts half; it needs times", {0, 1e9, true}}};
inline const Option<Whole> excerpt{recommending_text, {"excerpt", common, "N",
    "show N characters of each match's text", {0, 1e6}}, 0};
inline const Option<Text> truth{recommending_text, {"truth", common, "FILE",
    "a log of the pairs that were really chosen. Recall and nDCG then take the place of the matches"}};

inline OptionGroup editing{"Edits"};
inline const Option<List<Text>> name{editing, {"name", common, "N=TEXT",
    "name a topic. Without TEXT, it has its distinctive words again"}};
inline const Option<List<Text>> merge_topics{editing, {"merge", common, "N,N[,...]",
    "add these topics to the first, and leave them empty"}};
inline const Option<List<Whole>> hide{editing, {"hide", common, "N",
    "leave these out of all mixes and recommendations. They still absorb their words", {0, max_topics}}};
inline const Option<List<Whole>> show{editing, {"show", common, "N",
    "show hidden topics again", {0, max_topics}}};
inline const Option<Text> like{editing, {"like", common, "OLD",
    "give each topic the name, seeds and hiding of its partner in this model"}};
inline const Option<List<Text>> hide_category{editing, {"hide-category", common, "NAME",
    "leave this category's posts out of recommendations and trends"}};
inline const Option<List<Text>> show_category{editing, {"show-category", rare, "NAME", "take them in again"}};

inline OptionGroup importing{"The other tool's model"};
inline const Option<ImportFormat> import_format{importing, {"from", required, "",
    "its format. plda is also ompi-lda's, and vw is a readable model"}};
inline const Option<Maybe<double>> import_alpha{importing, {"alpha", common, "A",
    "the alpha that it was trained with (default 0.1, or what a vw file says)", prior_range}};
inline const Option<Maybe<double>> import_beta{importing, {"beta", common, "B",
    "the beta that it was trained with (default 0.01, or a vw file's rho)", prior_range}};
inline const Option<Maybe<Whole>> import_topics{importing, {"topics", common, "K",
    "its number of topics, for counts whose last topics are empty", {1, max_topics}}};
inline const Option<Text> import_vocabulary{importing, {"vocabulary", common, "FILE",
    "for vw: words, one on each line, to name the rows that they hash to"}};
inline const Option<Text> import_encoding{importing, {"encoding", common, "NAME",
    "the files' encoding"}, "UTF-8"};

inline OptionGroup exporting{"Output"};
inline const Option<ExportFormat> export_format{exporting, {"to", required, "",
    "the format. npy is the K x V probabilities, with the words in a .words.txt beside it"}};
inline const Option<Maybe<Whole>> bits{exporting, {"bits", common, "B",
    "for vw: hash the words into 2^B rows (default 18, or as in an imported model)", {1, max_vw_bits}}};

inline OptionGroup file_output{"Output"};
inline const Option<Text> out{file_output, {"out", required, "FILE", "the file to write"}};

inline OptionGroup mix_output{"Output"};
inline const Option<Text> mix_file{mix_output, {"out", common, "FILE",
    "the file for JSON Lines, or for a dense matrix if it ends in .csv or .npy (default: standard output)"}};
inline const Option<double> min_share{mix_output, {"min-share", common, "F",
    "leave smaller shares out of JSON Lines", {0, 1}}, 0.01};

inline OptionGroup json_output{"Output"};
inline const Option<bool> json{json_output, {"json", common, "", "write JSON"}};

inline OptionGroup page{"Output"};
inline const Option<Text> title{page, {"title", common, "TEXT", "the page's title"}};
inline const Option<Text> shown_trends{page, {"trends", common, "FILE",
    "a result of trends, to take the bursts and timelines from"}};
inline const Option<Maybe<Language>> language{page, {"language", common, "",
    "the language of the page's labels (default: that of the topics)"}};

inline OptionGroup listing{"Output"};
inline const Option<Whole> listed_words{listing, {"words", common, "N",
    "the words to show for each topic", {1, 1e9}}, 10};

inline OptionGroup listing_bursts{"Output"};
inline const Option<Whole> listed_bursts{listing_bursts, {"top", common, "N",
    "the bursts to show in the table", {1, 1e9}}, 20};
inline const Option<Text> trends_file{listing_bursts, {"out", common, "FILE", "also write the JSON to this file"}};

inline OptionGroup listing_documents{"Output"};
inline const Option<Whole> listed_documents{listing_documents, {"top", common, "N",
    "the typical documents to show for each topic", {1, 1000}}, 4};

inline OptionGroup scoring{"Scoring"};
inline const Option<Whole> scored_words{scoring, {"words", common, "N",
    "the top words of each topic to score", {2, 200}}, 10};
inline const Option<Text> topic_words{scoring, {"topic-words", common, "FILE",
    "score another tool's topics, one on each line, in place of a MODEL"}};

inline OptionGroup borrowing{"Words"};
inline const Option<Text> model{borrowing, {"model", common, "MODEL",
    "tokenize as this model does, with the words that it has learned"}};
// clang-format on

}  // namespace opt

}  // namespace adlda
