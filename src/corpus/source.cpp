#include "corpus/source.h"

#include "base/parallel_map.h"
#include "base/strings.h"
#include "corpus/prepared.h"
#include "io/decoding.h"
#include "records/article_folders.h"
#include "records/file_records.h"
#include "records/formats/formats.h"

namespace adlda {
namespace {

constexpr std::uintmax_t min_bytes_to_read_ahead = 16 << 10;

SourceFile source_file(const ListedFile& file, bool is_first, std::shared_ptr<const Input> input,
                       RecordRules rules) {
  const bool is_supplied = input->supplied.contains(file.path);
  std::error_code is_no_file;
  const std::uintmax_t size = std::filesystem::file_size(file.path, is_no_file);
  const bool may_block = is_supplied || file.path == "-" || is_no_file;
  return {[=, input = std::move(input)](Messages& messages) -> std::unique_ptr<RecordReader> {
            if (!is_supplied && (is_prepared(file.path) || file.path.ends_with(".corpus")))
              return std::make_unique<PreparedReader>(file.path, *input->guard);
            return open_file(file, is_first, *input, rules, messages);
          },
          may_block, !may_block && size >= min_bytes_to_read_ahead};
}

/// False for a file of word counts, which no tokenizer changes.
bool may_hold_text(const ListedFile& file, const Input& input) {
  if (input.supplied.contains(file.path)) return !input.supplied.at(file.path).columns;
  using enum Format;
  return !is_prepared(file.path) &&
         std::ranges::count(std::array{plda, vw, ldac, uci, mm}, format_of(file.path, input)) == 0;
}

void check_grouping(const std::string& path, const PreparedReader& prepared, const Input& input) {
  if (input.needs_times && input.has(opt::time_column))
    throw InputError(path + " is a prepared corpus, which holds no times",
                     "give the table that it was made from");
  if (ascii_lower(input[opt::group_by]) == ascii_lower(prepared.group_column())) return;
  throw InputError(
      input.has(opt::group_by)
          ? fmt::format("{} was not prepared with {}", path, opt::group_by.set_to(input[opt::group_by]))
          : fmt::format("{} was not prepared without {}, as the others were", path, opt::group_by),
      "prepare it again in that way");
}

void adopt_learned_words(const std::string& path, const TokenizerSettings& theirs, TokenizerSettings& ours,
                         bool may_grow, Messages& messages) {
  if (ours.kind != theirs.kind) {
    return messages.warn(
        fmt::format("{} was prepared with the tokenizer `{}`, but `{}` is in use here; prepare it again if "
                    "its words do not match",
                    path, name_of(theirs.kind), name_of(ours.kind)));
  }
  Vocabulary learned = ours.learned_words;
  learned.extend(theirs.learned_words);
  if (const std::size_t lacking = learned.size() - theirs.learned_words.size(); lacking > 0) {
    messages.warn(fmt::format(
        "{} was prepared without {} that {} in use here, so it may have them in pieces; give the text itself",
        path, counted(lacking, "learned word"), lacking == 1 ? "is" : "are"));
  }
  if (may_grow) ours.learned_words = std::move(learned);
}

/// The input as its files are read: a prepared corpus passes its grouping on to any text beside it.
Input with_grouping_of(const PreparedReader& prepared, Input input) {
  if (!input.has(opt::group_by) && !prepared.group_column().empty())
    input.set(opt::group_by, prepared.group_column());
  return input;
}

OpenedSource open_on_root(const Input& input, const Inheritance& inherited, Messages& messages) {
  check_encoding(input[opt::encoding]);
  const bool is_supplied = !input.paths.empty() && input.supplied.contains(input.paths[0]);
  std::vector<ListedFile> files;
  if (is_supplied) files.push_back({input.paths[0], input.paths[0]});
  if (!is_supplied) files = list_files(input.paths, input, messages);

  OpenedSource opened{{}, inherited};
  const bool may_grow = inherited.settings == nullptr || inherited.may_grow;
  Input grouped = input;
  std::size_t num_prepared = 0;
  for (const ListedFile& file : files) {
    if (is_supplied || !is_prepared(file.path)) continue;
    const PreparedReader prepared(file.path, *input.guard);
    if (++num_prepared == 1) {
      opened.of_prepared = std::make_unique<TextSettings>(
          inherited.settings != nullptr ? *inherited.settings : prepared.settings());
      opened.inherited.settings = opened.of_prepared.get();
      grouped = with_grouping_of(prepared, input);
    }
    check_grouping(file.path, prepared, grouped);
    adopt_learned_words(file.path, prepared.settings().tokenizer, opened.of_prepared->tokenizer, may_grow,
                        messages);
  }
  if (!is_supplied && !input.is_resumed) check_not_articles(files, input);

  opened.has_text =
      std::ranges::any_of(files, [&](const ListedFile& file) { return may_hold_text(file, input); });
  opened.has_new_text = num_prepared < files.size() && !inherited.resumed && may_grow;
  const RecordRules rules{opened.inherited.settings != nullptr &&
                              fixed_tokenizer(input, opened.inherited) == TokenizerKind::spaces,
                          rules_in_force(opened.inherited).reads_any_word_list};
  opened.source.group_column = grouped[opt::group_by];
  if (is_supplied) opened.source.columns = input.supplied.at(input.paths[0]).columns;
  opened.source.input = std::make_shared<const Input>(std::move(grouped));
  for (const ListedFile& file : files)
    opened.source.files.push_back(source_file(file, &file == files.data(), opened.source.input, rules));
  return opened;
}

}  // namespace

Source Source::of(std::unique_ptr<RecordReader> reader, TextSettings settings, std::string group_column) {
  const auto held = std::make_shared<std::unique_ptr<RecordReader>>(std::move(reader));
  return {.files = {{[held](Messages&) { return std::move(*held); }}},
          .settings = std::move(settings),
          .group_column = std::move(group_column)};
}

OpenedSource open_source(const Input& input, const Inheritance& inherited, Communicator& ranks,
                         Messages& messages) {
  OpenedSource opened;
  Source& source = opened.source;
  source.group_column = make_on_root(ranks, [&] {
    opened = open_on_root(input, inherited, messages);
    return source.group_column;
  });
  if (ranks.is_root()) return opened;
  Input grouped = input;
  if (!source.group_column.empty()) grouped.set(opt::group_by, source.group_column);
  source.input = std::make_shared<const Input>(std::move(grouped));
  return opened;
}

void share_settings(Source& source, Communicator& ranks) {
  if (ranks.size() == 1) return;
  Bytes message;
  put_sections(message, source.settings.sections());
  source.settings.write(message);
  for (const ListWatch::List& list : source.watch->lists) {
    put_string(message, list.name);
    list.words.write(message);
  }
  ranks.broadcast(message);
  if (ranks.is_root()) return;
  ByteReader in(message);
  const Sections sections = read_sections(in);
  source.settings = TextSettings::read(in, sections);
  while (!in.done()) {
    const std::string name(in.string());
    source.watch->lists.emplace_back(name, Vocabulary::read(in));
  }
}

}  // namespace adlda
