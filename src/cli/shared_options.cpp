#include "cli/shared_options.h"

#include "train/settings.h"

namespace adlda {

Options reading_options(ReadOptions& read) {
  return {
      choice_option("format",
                    "default: by the file's extension; uci for docword.*; else tokens, one document a line",
                    read.format),
      text_option("vocabulary", "FILE", "the words for ldac, uci and mm ids; without it, a word is its id",
                  read.vocabulary_file),
      text_option("text-column", "NAME",
                  "for tables, JSON and Parquet, in any letter case; a.b reaches into an object",
                  read.text_column),
      text_option("id-column", "NAME", "the column that names each document (default id, where there is one)",
                  read.id_column),
      text_option("group-by", "COLUMN", "one document for each value of this column, such as an author",
                  read.group_column),
      text_option("encoding", "NAME",
                  "of the corpus and --vocabulary, such as gb18030; a byte-order mark is honoured",
                  read.encoding),
      switch_option("no-header", "a table's columns are named by number, from 1", read.no_header),
      choice_option("separator", "of a table's cells (default: as its header shows); hive is the byte 1",
                    read.separator),
      choice_option("quoting",
                    "how a table's cells hold quotes: doubled (default), after a backslash as Spark has "
                    "them, or as text",
                    read.quoting),
      choice_option("bad-records",
                    "empty makes a record that can't be read an empty document, with a warning",
                    read.bad_records),
  };
}

Options time_options(ReadOptions& read, Period& period) {
  return {
      text_option("time-column", "NAME", fmt::format("each record's time, as {}", time_spellings),
                  read.time_column),
      text_option("time-zone", "ZONE",
                  "such as Asia/Shanghai or +08:00; it places times that have a zone or are Unix times",
                  read.times.zone),
      text_option("time-format", "PATTERN",
                  "for times that could mean two things, such as '%m/%d/%Y %I:%M:%S %p', or spreadsheet for "
                  "serial numbers",
                  read.times.format),
      number_option("year", "N", "for times that lack one", read.times.year, {1000, 9999}),
      choice_option("period", "weeks start on Monday", period),
  };
}

Options tokenizer_options(TextOptions& text) {
  return {
      choice_option(
          "tokenizer",
          "spaces (default) keeps tokens as typed; words breaks raw text, Chinese too, folds case and width, "
          "and drops "
          "punctuation, numbers and function words; weibo also drops HTML, links, mentions and emoticon "
          "codes, and simplifies characters",
          text.tokenizer),
      choice_option("learn-words",
                    "keep whole the Chinese words and names that the corpus shows to be one (default on for "
                    "words and weibo)",
                    text.learn_words),
      choice_option("single-characters",
                    "Chinese characters that are left alone (default drop for words and weibo)",
                    text.single_characters),
      list_option("dictionary", "FILE", "words to keep whole, as `word [frequency] [tag]`",
                  text.dictionary_files),
      list_option("stopwords", "FILE", "more words to drop", text.stop_words_files),
      text_option("list-encoding", "NAME", "of the files of words, such as --stopwords", text.list_encoding),
      switch_option("keep-function-words", "leave out the built-in stop lists of words and weibo",
                    text.keep_function_words),
  };
}

Options filter_options(TextOptions& text) {
  return {
      number_option("min-docs", "N", "drop words in fewer documents than this", text.min_documents,
                    {0, 1e15}),
      number_option("max-share", "F", "drop words in more than this share of the documents", text.max_share,
                    {0, 1, true}),
      switch_option("distinct", "copies and near-copies of a document count once; each keeps its row",
                    text.distinct),
  };
}

Option weighting_option(TextOptions& text) {
  return choice_option("weighting", "tf (default) is plain counts; tfidf is scaled to the document's length",
                       text.weighting);
}

Options schedule_options(TrainOptions& train) {
  ModelOptions& model = train.model;
  const RunSettings defaults;
  return {
      number_option("sweeps", "N",
                    fmt::format("passes over the corpus, in all (default: for gibbs, until it settles, at "
                                "most {}; {} for batch-vb, {} "
                                "for online-vb, {} for mixture)",
                                family_of(Algorithm::gibbs).default_sweeps,
                                family_of(Algorithm::batch_vb).default_sweeps,
                                family_of(Algorithm::online_vb).default_sweeps,
                                family_of(Algorithm::mixture).default_sweeps),
                    model.sweeps, sweeps_range),
      number_option("alpha", "A", "the prior for each topic in a document; learned if left out", model.alpha,
                    prior_range),
      number_option("beta", "B", "the prior for each word in a topic; learned if left out", model.beta,
                    prior_range),
      number_option("seed", "N", fmt::format("of all random choices (default {})", defaults.seed), model.seed,
                    seed_range),
      number_option("shards", "N",
                    "parts of the corpus that sample apart; the same number gives the same model on any "
                    "ranks and threads "
                    "(default ranks x threads, or the checkpoint's)",
                    model.shards, {1, max_shards}),
      choice_option("merge", "gibbs, mixture: how the shards' changes are summed", train.merge),
      choice_option("simd", "the instruction set (default: the best that all ranks have)", model.simd),
      number_option("eval-every", "N",
                    "sweeps between evaluations (default 10); the last is always evaluated", train.eval_every,
                    sweeps_range),
      number_option("checkpoint-every", "N",
                    "sweeps between checkpoints (default: about a minute); Ctrl-C and SIGTERM save and stop",
                    train.checkpoint_every, sweeps_range),
      switch_option("no-memory-check",
                    "start even if the estimate of the memory says that the run cannot fit",
                    train.skip_memory_check),
      number_option("minibatch", "N",
                    fmt::format("online-vb: documents for each update, over all shards (default {})",
                                defaults.minibatch),
                    model.minibatch, {1, 1e12}),
      number_option(
          "kappa", "X",
          fmt::format("online-vb: update t has the step (tau0 + t)^-kappa (default {})", defaults.kappa),
          model.kappa, {0, 1}),
      number_option("tau0", "X",
                    fmt::format("online-vb: slows the first updates (default {})", defaults.tau0), model.tau0,
                    {0, 1e12}),
  };
}

Options inference_options(InferenceOptions& inference) {
  return {
      choice_option("method", "of inference (default: the one that trained the model)", inference.method),
      number_option("seed", "N", "of Gibbs inference", inference.seed, seed_range),
      number_option("sweeps", "N",
                    fmt::format("of Gibbs inference that are averaged; more give less noise (default {})",
                                inference.sweeps ? std::to_string(*inference.sweeps)
                                                 : "24, more for very short documents"),
                    inference.sweeps, sweeps_range),
  };
}

}  // namespace adlda
