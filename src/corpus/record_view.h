#pragma once

#include "records/record.h"
#include "text/tokenizer.h"

namespace adlda {

/// A record as a rank receives it.
struct RecordView {
  /// Takes what `Record::write` has put.
  static RecordView read(std::uint64_t document, ByteReader& in, const std::vector<std::string>* columns) {
    return {document,    in.string(), in.string(), in.string(), in.string(),
            in.string(), in.string(), in.string(), in.string(), columns};
  }

  std::uint64_t document;  // From 0. Shared by the records of a group.
  std::string_view id;
  std::string_view group;
  std::string_view text;
  std::string_view counted;
  std::string_view time_bytes{};
  std::string_view error{};
  std::string_view label{};
  std::string_view author{};

  const std::vector<std::string>* columns = nullptr;  // For a row of a count matrix.

  /// `Time` is an Instant or a LocalTime, as the input's clock is.
  template <class Time>
  std::optional<Time> time() const {
    return time_bytes.empty() ? std::nullopt : std::optional(load_fixed<Time>(time_bytes.data()));
  }

  /// The document's name in outputs: its group, else its id, else its number from 1.
  std::string name() const {
    return !group.empty() ? std::string(group) : !id.empty() ? std::string(id) : std::to_string(document + 1);
  }

  /// Its text. If it has none, its counted words are joined instead, until they pass `max_bytes`.
  std::string text_or_words(std::size_t max_bytes) const;

  /// Calls `visit(word, count)` for each of the counted words. A prepared corpus has an empty word between
  /// passages.
  template <class Visit, class EndPassage = void (*)()>
  void for_each_count(
      Visit visit, EndPassage end_passage = [] {}) const {
    for (ByteReader in(counted); !in.done();) {
      const std::string_view word =
          columns != nullptr ? std::string_view(columns->at(in.varint())) : in.string();
      const double count = in.amount();
      if (word.empty()) {
        end_passage();
      } else {
        visit(word, count);
      }
    }
  }
  /// The same for the text's tokens and the counted words, without stop words.
  template <class Visit, class EndPassage = void (*)()>
  void for_each_word(
      Tokenizer& tokenizer, Visit visit, EndPassage end_passage = [] {}) const {
    const std::span tokens = text.empty() ? std::span<const std::string_view>() : tokenizer.tokens(text);
    for (std::size_t at = 0; at < tokens.size(); ++at) {
      if (at > 0 && tokenizer.starts_passage(at)) end_passage();
      visit(tokens[at], 1.0);
    }
    const auto visit_kept = [&](std::string_view word, double count) {
      if (!tokenizer.is_stop_word(word)) visit(word, count);
    };
    for_each_count(visit_kept, end_passage);
  }
  std::vector<Token> counted_words() const {
    std::vector<Token> words;
    for_each_count([&](std::string_view word, double count) { words.push_back({word, count}); });
    return words;
  }
  TokenizedText tokenize(Tokenizer& tokenizer) const { return tokenizer.tokenize(text, counted_words()); }
};

/// The same error, led by the name of the document that it is about.
InputError error_in_document(std::string_view name, const InputError& error);

}  // namespace adlda
