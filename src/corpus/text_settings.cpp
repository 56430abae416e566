#include "corpus/text_settings.h"

#include <fmt/core.h>

#include "base/strings.h"
#include "corpus/line_reader.h"
#include "text/stop_words.h"
#include "text/unicode.h"

namespace adlda {
namespace {

/// jieba's form, `word [frequency] [tag]`, in which the word may hold spaces.
void read_dictionary(LineReader lines, Dictionary& dictionary) {
  std::vector<std::string_view> fields;
  while (lines.next_fields(fields)) {
    const auto is_tag = [](std::string_view field) {
      return field.size() <= 4 &&
             field.find_first_not_of("abcdefghijklmnopqrstuvwxyz") == std::string_view::npos;
    };
    if (fields.size() > 1 && is_tag(fields.back())) fields.pop_back();
    const auto frequency = fields.size() > 1 ? parse_number<double>(fields.back()) : std::nullopt;
    if (frequency) fields.pop_back();
    const std::string word = fold({fields[0].data(), fields.back().data() + fields.back().size()});
    const bool is_table = word.find_first_of("\t,") != std::string::npos;
    if (word.size() > Dictionary::max_entry_bytes || is_table ||
        (frequency && !(*frequency >= 0 && *frequency < 1e12))) {
      lines.fail(fmt::format("{} is not a dictionary entry", excerpt(word)),
                 "write `word [frequency] [tag]` with spaces, and a frequency from 0 to 10^12");
    }
    dictionary.add(word, frequency.value_or(Dictionary::default_frequency));
  }
}

TokenizerSettings new_tokenizer(const TextOptions& options, const std::string& encoding) {
  TokenizerSettings settings;
  settings.kind = options.tokenizer.value_or(TokenizerKind::spaces);
  const bool breaks_words = settings.kind != TokenizerKind::spaces;
  if (breaks_words && !options.keep_function_words) {
    settings.add_stop_words(english_stop_words());
    settings.add_stop_words(chinese_stop_words());
  }
  if (!options.dictionary_file.empty()) {
    if (!breaks_words) {
      throw InputError("--dictionary has no effect on the tokenizer `spaces`",
                       "add --tokenizer words or weibo");
    }
    read_dictionary(LineReader(options.dictionary_file, encoding), settings.dictionary);
  }
  return settings;
}

}  // namespace

TextSettings settle(const TextOptions& options, const std::string& encoding, const TextSettings* inherited) {
  TextSettings settings = inherited != nullptr ? *inherited : TextSettings{new_tokenizer(options, encoding)};
  if (inherited != nullptr) {
    if (options.tokenizer.value_or(settings.tokenizer.kind) != settings.tokenizer.kind) {
      throw InputError(
          fmt::format("--tokenizer {} is not `{}`, which the model or prepared corpus was made with",
                      name_of(*options.tokenizer), name_of(settings.tokenizer.kind)),
          "leave the flag out, or start again from the text");
    }
    if (!options.dictionary_file.empty()) {
      Dictionary given;
      read_dictionary(LineReader(options.dictionary_file, encoding), given);
      Bytes ours;
      Bytes theirs;
      given.write(ours);
      settings.tokenizer.dictionary.write(theirs);
      if (ours != theirs) {
        throw InputError("--dictionary is not the one that the model or prepared corpus was made with",
                         "leave the flag out, or start again from the text");
      }
    }
  }
  if (!options.stop_words_file.empty()) {
    LineReader lines(options.stop_words_file, encoding);
    while (const auto line = lines.next()) settings.tokenizer.add_stop_words(*line);
  }
  settings.weighting = options.weighting.value_or(settings.weighting);
  settings.min_documents = options.min_documents.value_or(settings.min_documents);
  settings.max_share = options.max_share.value_or(settings.max_share);
  return settings;
}

void TextSettings::write(Bytes& out) const {
  tokenizer.write(out);
  put_varint(out, static_cast<std::uint64_t>(weighting));
  put_varint(out, min_documents);
  put_amount(out, max_share);
}

TextSettings TextSettings::read(ByteReader& in) {
  return {TokenizerSettings::read(in), static_cast<Weighting>(in.below(names_of(Weighting{}).size())),
          in.varint(), in.amount()};
}

}  // namespace adlda
