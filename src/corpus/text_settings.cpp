#include "corpus/text_settings.h"

#include <fmt/format.h>

namespace adlda {
namespace {

std::uint64_t rules_number_in(const Sections& sections) {
  const auto found = sections.find(rules_section);
  return found == sections.end() ? 1 : std::max<std::uint64_t>(1, ByteReader(found->second).varint());
}

}  // namespace

TokenizerRules rules_in(const Sections& sections) {
  return tokenizer_rules.at(rules_number_in(sections) - 1);
}

// A missing section means the behaviour of format 1, which has no sections.
void apply_sections(const Sections& sections, TextSettings& settings) {
  const auto reader_of = [&](std::string_view name) {
    const auto found = sections.find(name);
    return found == sections.end() ? std::nullopt : std::optional(ByteReader(found->second));
  };
  TokenizerSettings& tokenizer = settings.tokenizer;
  tokenizer.rules = rules_in(sections);
  auto learned = reader_of(learned_words_section);
  tokenizer.learns_words = learned && learned->below(2) == 1;
  tokenizer.learned_words = learned ? Vocabulary::read(*learned) : Vocabulary();
  auto kept = reader_of(single_characters_section);
  tokenizer.drops_single_characters = kept.has_value();
  tokenizer.kept_characters = kept ? Vocabulary::read(*kept) : Vocabulary();
  settings.distinct = sections.contains(distinct_section);
  auto found = reader_of(function_words_section);
  tokenizer.found_stop_words = found ? Vocabulary::read(*found) : Vocabulary();
}

void TextSettings::write(Bytes& out) const {
  tokenizer.write(out);
  put_varint(out, static_cast<std::uint64_t>(weighting));
  put_varint(out, min_documents);
  put_amount(out, max_share);
}

Sections TextSettings::sections() const {
  Sections sections;
  put_varint(sections[std::string(rules_section)], tokenizer.rules.number);
  if (tokenizer.rules.keeps_words_whole)  // A checkpoint has it nowhere else.
    put_varint(sections[std::string(rules_section)], static_cast<std::uint64_t>(tokenizer.kind));
  if (tokenizer.learns_words || tokenizer.learned_words.size() > 0) {
    Bytes& learned = sections[std::string(learned_words_section)];
    put_varint(learned, tokenizer.learns_words ? 1 : 0);
    tokenizer.learned_words.write(learned);
  }
  if (tokenizer.drops_single_characters)
    tokenizer.kept_characters.write(sections[std::string(single_characters_section)]);
  if (tokenizer.found_stop_words.size() > 0)
    tokenizer.found_stop_words.write(sections[std::string(function_words_section)]);
  if (distinct) sections.emplace(distinct_section, "");
  return sections;
}

TextSettings TextSettings::read(ByteReader& in, const Sections& sections) {
  TextSettings settings{TokenizerSettings::read(in),
                        static_cast<Weighting>(in.below(names_of(Weighting{}).size())), in.varint(),
                        in.amount()};
  apply_sections(sections, settings);
  return settings;
}

void check_rules_known(const FramedReader& file) {
  if (const std::uint64_t number = rules_number_in(file.sections()); number > tokenizer_rules.size())
    throw LaterVersion(file.name(), fmt::format("version {} of the rules of tokenizing", number));
}

}  // namespace adlda
