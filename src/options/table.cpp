// Every option is declared here, once. An entry becomes a flag, with help and completion, of each command
// that takes its group, and a Python parameter if `adlda.LDA` takes the group.
//
// The build copies the type and name that start each entry into a header, options/names.h. So editing a help
// text, a range or a default recompiles only this file.
#include "options/table.h"

#include "adlda/defaults.h"

namespace adlda::opt {

using enum Use;

// clang-format off
OptionGroup reading{"Input"};
const Option<Maybe<Format>> format{reading, {"format", common, "",
    "the files' format (default: by their names, or else `tokens`, which is a document on each line)"}};
const Option<Text> text_column{reading, {"text-column", common, "NAME",
    "the column or key with the text. `a.b` reaches into an object"}, "text"};
const Option<Text> id_column{reading, {"id-column", rare, "NAME",
    "the column that names each document (default `id`, where there is one)"}};
const Option<Text> group_by{reading, {"group-by", common, "COLUMN",
    "make one document of all rows with the same value in this column, such as an author"}};
const Option<Text> encoding{reading, {"encoding", common, "NAME",
    "the files' encoding, such as gb18030"}, "UTF-8"};
const Option<Text> vocabulary{reading, {"vocabulary", rare, "FILE",
    "the words behind the ids of the formats ldac, uci and mm"}};
const Option<bool> no_header{reading, {"no-header", rare, "",
    "the table has no header, so its columns are named 1, 2 and so on"}};
const Option<Maybe<Separator>> separator{reading, {"separator", rare, "",
    "the separator of a table's cells (default: as in its header). hive is the byte 1"}};
const Option<Maybe<Quoting>> quoting{reading, {"quoting", rare, "",
    "how a quote is written inside a cell: doubled, after a backslash as by Spark, or just as it is"}};
const Option<BadRecords> bad_records{reading, {"bad-records", rare, "",
    "whether a record that cannot be read stops the job or is an empty document"}, BadRecords::stop};

OptionGroup times{"Times"};
const Option<Text> time_column{times, {"time-column", common, "NAME",
    "the column with each record's time"}};
const Option<Text> time_zone{times, {"time-zone", common, "ZONE",
    "the zone of times that name none, and the clock of periods, such as Asia/Shanghai or +08:00"}};
const Option<Text> time_format{times, {"time-format", rare, "PATTERN",
    "how ambiguous times are written, such as '%m/%d/%Y %I:%M:%S %p', or `spreadsheet` for serial numbers"}};
const Option<Maybe<int>> year{times, {"year", rare, "N",
    "the year of times that lack one", {1000, 9999}}};

OptionGroup periods{"Times"};
const Option<Period> period{periods, {"period", common, "",
    "the span that posts are counted by. Weeks start on Monday"}, Period::day};

OptionGroup following{"Times"};
const Option<Text> earlier_trends{following, {"from", common, "FILE",
    "add the posts to this earlier result, which was made with the model or with one that it is an update of"}};

OptionGroup tokenizing{"Words"};
const Option<Maybe<TokenizerChoice>> tokenizer{tokenizing, {"tokenizer", common, "",
    "how text becomes words. `spaces` keeps tokens as typed. `words` breaks raw text, Chinese too, and drops "
    "function words. `weibo` also drops HTML, links and spam. `auto`, the default, goes by the text"}};
const Option<List<Text>> dictionary{tokenizing, {"dictionary", common, "FILE",
    "words to keep whole, one on each line"}};
const Option<List<Text>> stopwords{tokenizing, {"stopwords", common, "FILE", "more words to drop"}};
const Option<Maybe<LearnWords>> learn_words{tokenizing, {"learn-words", rare, "",
    "whether to learn names, slang and phrases from the text (default on, for words and weibo)"}};
const Option<Maybe<SingleCharacters>> single_characters{tokenizing, {"single-characters", rare, "",
    "what to do with Chinese characters that are part of no word (default drop, for words and weibo)"}};
const Option<bool> keep_function_words{tokenizing, {"keep-function-words", rare, "",
    "do not use the built-in stop lists"}};
const Option<Text> list_encoding{tokenizing, {"list-encoding", rare, "NAME",
    "the encoding of dictionaries, stop lists and seeds"}, "UTF-8"};

OptionGroup filters{"Words"};
const Option<Maybe<Whole>> min_docs{filters, {"min-docs", common, "N",
    "drop words that fewer documents have", {0, 1e15}}};
const Option<Maybe<double>> max_share{filters, {"max-share", rare, "F",
    "drop words that more than this share of the documents have", {0, 1, true}}};
const Option<bool> distinct{filters, {"distinct", rare, "",
    "count copies and near-copies of a document once, as weibo does by default. Each keeps its row in the results"}};
const Option<bool> keep_copies{filters, {"keep-copies", rare, "", "count every copy, also under weibo"}};

OptionGroup weights{"Words"};
const Option<Maybe<Weighting>> weighting{weights, {"weighting", rare, "",
    "how counts become weights. tf, the default, is the counts themselves"}};

OptionGroup modelling{"Model"};
const Option<Maybe<Whole>> topics{modelling, {"topics", common, "K",
    "the number of topics (default: by the corpus's size, or as an earlier model or seeds have it)", {1, max_topics}}};
const Option<Maybe<Algorithm>> algorithm{modelling, {"algorithm", common, "",
    "the trainer (default gibbs). mixture gives each document one topic, which suits clustering"}};

OptionGroup categorizing{"Model"};
const Option<Text> seeds{categorizing, {"seeds", common, "FILE",
    "lines of `name: word word`, which give categories, and in training steer the first topics"}};
const Option<bool> exhaustive{categorizing, {"exhaustive", rare, "",
    "every document belongs to one of the categories. Without it, a document may belong to none"}};

OptionGroup labelling{"Model"};
const Option<Text> label_column{labelling, {"label-column", common, "NAME",
    "the column with some rows' categories"}};
const Option<Text> none_label{labelling, {"none-label", rare, "TEXT",
    "rows with this label were checked, and are in no category"}};

OptionGroup sampling{"Model"};
const Option<Maybe<Whole>> sweeps{sampling, {"sweeps", common, "N",
    "passes over the corpus, in all. By default gibbs stops at convergence, mixture makes at most 200, batch-vb 50 "
    "and online-vb 10", {1, max_sweeps}}};
const Option<Whole> seed{sampling, {"seed", common, "N",
    "the seed of all random choices", {0, 0x1p64}}, default_seed};
const Option<Maybe<double>> alpha{sampling, {"alpha", rare, "A",
    "the prior of each topic in a document. Left out, it is learned", prior_range}};
const Option<Maybe<double>> beta{sampling, {"beta", rare, "B",
    "the prior of each word in a topic. Left out, it is learned", prior_range}};
const Option<Maybe<Whole>> shards{sampling, {"shards", rare, "N",
    "the parts of the corpus that are sampled separately (default: one for each thread). The same number "
    "gives the same model on any ranks and threads", {1, 65'536}}};
const Option<Maybe<Simd>> simd{sampling, {"simd", rare, "",
    "the instruction set (default: the best that all processors have)"}};
const Option<Whole> minibatch{sampling, {"minibatch", rare, "N",
    "for online-vb: the documents in each update", {1, 1e12}}, 4096};
const Option<double> kappa{sampling, {"kappa", rare, "X",
    "for online-vb: update t has the step size (tau0 + t)^-kappa", {0, 1}}, 0.5};
const Option<double> tau0{sampling, {"tau0", rare, "X",
    "for online-vb: a larger value slows the first updates", {0, 1e12}}, 1};
const Option<bool> no_memory_check{sampling, {"no-memory-check", rare, "",
    "start even if the run seems not to fit in memory"}};

OptionGroup updating{"Updating a model"};
const Option<Text> from{updating, {"from", common, "MODEL",
    "update this model with new text, and keep its topics' numbers"}};
const Option<Whole> new_topics{updating, {"new-topics", common, "N",
    "add up to N topics, for what no old one covers. 0 keeps their number", {0, max_topics}}, 10};
const Option<double> keep{updating, {"keep", rare, "F",
    "the share of the old counts that stays. Left out, it rises where the new text is small", {0, 1}}, 0.5};

OptionGroup running{"Run"};
const Option<Text> run_folder{running, {"out", required, "DIR",
    "the folder for the model and its checkpoints; for compare, for each run and the plot"}};
const Option<Text> test{running, {"test", common, "FILE",
    "held-out text to score the topics on (default: a sample of the corpus)"}};
const Option<Whole> eval_every{running, {"eval-every", rare, "N",
    "the sweeps between scorings", {1, max_sweeps}}, 10};
const Option<Maybe<Whole>> checkpoint_every{running, {"checkpoint-every", rare, "N",
    "the sweeps between checkpoints (default: about a minute's); a signal saves too", {1, max_sweeps}}};
const Option<MergeMethod> merge{running, {"merge", rare, "",
    "whether ranks exchange the whole matrix of counts, or only its changed cells"}, MergeMethod::automatic};

OptionGroup training{"Run"};
const Option<bool> resume{training, {"resume", common, "",
    "resume the folder's run, or start it if there is none"}};
const Option<bool> take_over{training, {"take-over", rare, "",
    "when resuming, take the folder from a run that still holds it"}};
const Option<Text> doc_topics{training, {"doc-topics", rare, "FILE",
    "also write the topic mixes of the training documents"}};
const Option<ProgressStyle> progress{training, {"progress", rare, "",
    "how to show progress. live overwrites one line, which suits a terminal"}, ProgressStyle::automatic};

OptionGroup threading{"Run"};
const Option<Maybe<Whole>> threads{threading, {"threads", rare, "N",
    "the threads of each rank (default: its share of the cores)", {1, max_threads}}};

OptionGroup comparing{"Runs to compare"};
const Option<List<Whole>> compared_topics{comparing, {"topics", required, "K",
    "the numbers of topics", {1, max_topics}}};
const Option<List<Algorithm>> algorithms{comparing, {"algorithms", common, "",
    "the trainers (default: all but mixture)"}};
const Option<List<Weighting>> weightings{comparing, {"weightings", common, "",
    "the weightings (default tf)"}};

OptionGroup inference{"Inference"};
const Option<Maybe<InferenceMethod>> method{inference, {"method", rare, "",
    "how to infer a document's topics (default: cvb0, or the method of a variational or mixture model)"}};
const Option<Whole> inference_seed{inference, {"seed", rare, "N",
    "the seed of Gibbs inference", {0, 0x1p64}}, default_seed};
const Option<Maybe<Whole>> inference_sweeps{inference, {"sweeps", rare, "N",
    "the sweeps that Gibbs inference averages (default 24 or more, and 6 for recommend). Giving it makes "
    "gibbs the default method of a Gibbs model", {1, max_sweeps}}};

OptionGroup recommending{"Matching"};
const Option<Text> queries{recommending, {"for", common, "FILE", "the queries (default: the users of the clicks)"}};
const Option<Text> candidates{recommending, {"from", common, "FILE",
    "the candidates. If it is the queries' file, no query matches itself"}};
const Option<Whole> top{recommending, {"top", common, "N",
    "the matches for each query", {1, 1e9}}, default_matches};
const Option<Text> exclude{recommending, {"exclude", common, "FILE",
    "a log of pairs to leave out, each a query's id and a candidate's, or an earlier output"}};
const Option<double> min_score{recommending, {"min-score", rare, "F", "leave out weaker matches", {0, 1e9}}, 0};

OptionGroup clicking{"Clicks"};
const Option<Text> clicks{clicking, {"clicks", common, "LOG",
    "a table of who clicked what, and when. Nobody is offered what they have clicked"}};
const Option<Text> user_column{clicking, {"user-column", rare, "NAME", "the log's column of users"}};
const Option<Text> item_column{clicking, {"item-column", rare, "NAME", "the log's column of items"}};
const Option<Text> event_column{clicking, {"event-column", rare, "NAME",
    "the log's column that says what each row is, such as a click or a dislike"}};
const Option<List<Text>> events{clicking, {"events", common, "click,like",
    "count only the log's rows with one of these events"}};

OptionGroup ranking{"Ranking"};
const Option<Text> score_weights{ranking, {"weights", rare, "text=0.4,co_clicks=0.6",
    "use these weights for the parts of the score, as an earlier run has printed them, and learn none"}};
const Option<Text> author_column{ranking, {"author-column", rare, "NAME",
    "the posts' column of authors, who are never offered their own (default `author`, `user_id` or the like)"}};

OptionGroup indexing{"Index"};
const Option<Text> older_index{indexing, {"from", common, "OLD",
    "add to this index, which then uses MODEL. A post takes the place of an older one with its id"}};
const Option<Text> removed_posts{indexing, {"remove", common, "IDS",
    "remove the posts that this file lists, one id a line, with their clicks"}};
const Option<Maybe<double>> expire{indexing, {"expire", common, "DAYS",
    "drop the posts and clicks that are this much older than the newest", {0, 1e6, true}}};
const Option<Whole> stored_excerpt{indexing, {"excerpt", rare, "N",
    "give each match N characters of its text, where a program asks for a list", {0, 1e6}}, 0};

OptionGroup recommending_text{"Matching text, with a MODEL"};
const Option<Text> group_for_by{recommending_text, {"group-for-by", common, "COLUMN",
    "make one query of all rows with the same value in this column, such as a user"}};
const Option<Text> group_from_by{recommending_text, {"group-from-by", common, "COLUMN",
    "the same for the candidates"}};
const Option<double> topic_weight{recommending_text, {"topic-weight", rare, "F",
    "from 0, words alone, to 1, topics alone", {0, 1}}, default_topic_weight};
const Option<RepeatedMatches> repeats{recommending_text, {"repeats", rare, "",
    "whether a list may hold near-copies of its better matches"}, RepeatedMatches::drop};
const Option<Maybe<double>> half_life{recommending_text, {"half-life", common, "DAYS",
    "the age at which a candidate, or a post in a profile, counts half; it needs times", {0, 1e9, true}}};
const Option<Whole> excerpt{recommending_text, {"excerpt", common, "N",
    "show N characters of each match's text", {0, 1e6}}, 0};
const Option<Text> truth{recommending_text, {"truth", common, "FILE",
    "a log of the pairs that were really chosen. Recall and nDCG then take the place of the matches"}};

OptionGroup editing{"Edits"};
const Option<List<Text>> name{editing, {"name", common, "N=TEXT",
    "name a topic. Without TEXT, it has its distinctive words again"}};
const Option<List<Text>> merge_topics{editing, {"merge", common, "N,N[,...]",
    "add these topics to the first, and leave them empty"}};
const Option<List<Whole>> hide{editing, {"hide", common, "N",
    "leave these out of all mixes and recommendations. They still absorb their words", {0, max_topics}}};
const Option<List<Whole>> show{editing, {"show", common, "N",
    "show hidden topics again", {0, max_topics}}};
const Option<Text> like{editing, {"like", common, "OLD",
    "give each topic the name, seeds and hiding of its partner in this model"}};
const Option<List<Text>> hide_category{editing, {"hide-category", common, "NAME",
    "leave this category's posts out of recommendations and trends"}};
const Option<List<Text>> show_category{editing, {"show-category", rare, "NAME", "take them in again"}};

OptionGroup importing{"The other tool's model"};
const Option<ImportFormat> import_format{importing, {"from", required, "",
    "its format. plda is also ompi-lda's, and vw is a readable model"}};
const Option<Maybe<double>> import_alpha{importing, {"alpha", common, "A",
    "the alpha that it was trained with (default 0.1, or what a vw file says)", prior_range}};
const Option<Maybe<double>> import_beta{importing, {"beta", common, "B",
    "the beta that it was trained with (default 0.01, or a vw file's rho)", prior_range}};
const Option<Maybe<Whole>> import_topics{importing, {"topics", common, "K",
    "its number of topics, for counts whose last topics are empty", {1, max_topics}}};
const Option<Text> import_vocabulary{importing, {"vocabulary", common, "FILE",
    "for vw: words, one on each line, to name the rows that they hash to"}};
const Option<Text> import_encoding{importing, {"encoding", common, "NAME",
    "the files' encoding"}, "UTF-8"};

OptionGroup exporting{"Output"};
const Option<ExportFormat> export_format{exporting, {"to", required, "",
    "the format. npy is the K x V probabilities, with the words in a .words.txt beside it"}};
const Option<Maybe<Whole>> bits{exporting, {"bits", common, "B",
    "for vw: hash the words into 2^B rows (default 18, or as in an imported model)", {1, max_vw_bits}}};

OptionGroup file_output{"Output"};
const Option<Text> out{file_output, {"out", required, "FILE", "the file to write"}};

OptionGroup mix_output{"Output"};
const Option<Text> mix_file{mix_output, {"out", common, "FILE",
    "the file for JSON Lines, or for a dense matrix if it ends in .csv or .npy (default: standard output)"}};
const Option<double> min_share{mix_output, {"min-share", common, "F",
    "leave smaller shares out of JSON Lines", {0, 1}}, default_min_share};

OptionGroup json_output{"Output"};
const Option<bool> json{json_output, {"json", common, "", "write JSON"}};

OptionGroup page{"Output"};
const Option<Text> title{page, {"title", common, "TEXT", "the page's title"}};
const Option<Text> shown_trends{page, {"trends", common, "FILE",
    "a result of trends, to take the bursts and timelines from"}};
const Option<Maybe<Language>> language{page, {"language", common, "",
    "the language of the page's labels (default: that of the topics)"}};

OptionGroup listing{"Output"};
const Option<Whole> listed_words{listing, {"words", common, "N",
    "the words to show for each topic", {1, 1e9}}, default_words};

OptionGroup listing_bursts{"Output"};
const Option<Whole> listed_bursts{listing_bursts, {"top", common, "N",
    "the bursts to show in the table", {1, 1e9}}, 20};
const Option<Text> trends_file{listing_bursts, {"out", common, "FILE", "also write the JSON to this file"}};

OptionGroup listing_documents{"Output"};
const Option<Whole> listed_documents{listing_documents, {"top", common, "N",
    "the typical documents to show for each topic", {1, 1000}}, 4};

OptionGroup scoring{"Scoring"};
const Option<Whole> scored_words{scoring, {"words", common, "N",
    "the top words of each topic to score", {2, 200}}, default_words};
const Option<Text> topic_words{scoring, {"topic-words", common, "FILE",
    "score another tool's topics, one on each line, in place of a MODEL"}};

OptionGroup borrowing{"Words"};
const Option<Text> model{borrowing, {"model", common, "MODEL",
    "tokenize as this model does, with the words that it has learned"}};
// clang-format on

}  // namespace adlda::opt
