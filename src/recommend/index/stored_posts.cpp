#include "recommend/index/stored_posts.h"

#include <boost/algorithm/string/replace.hpp>

#include "base/private_data.h"
#include "text/weibo_labels.h"

namespace adlda {
namespace {

PackedPosts packed_as(AnalyzedPost analyzed, const StoredPost& post, std::int64_t serial) {
  analyzed.record = static_cast<std::uint64_t>(serial);
  analyzed.name = post.name();
  analyzed.has_group = !post.group.empty();
  analyzed.author = post.author;
  analyzed.time = post.time;
  return PackedPosts(analyzed);
}

/// The tokenizer knows a label such as 回复 by the @name that follows it, which the mask has hidden. So that
/// mask becomes a name again.
std::string with_mentions_after_labels(std::string text) {
  for (const WeiboLabel& label : weibo_labels) {
    if (label.place != WeiboLabel::Place::before_mention) continue;
    const std::string word(label.text.substr(0, label.text.find('@')));
    boost::replace_all(text, word + std::string(private_mask), word + "@name ");
  }
  return text;
}

}  // namespace

void set_content(StoredPost& post, std::string_view text, std::span<const Token> words) {
  post.text = without_private(text);
  for (const auto& [word, count] : words) {
    put_string(post.words, value_without_private(word));
    put_amount(post.words, count);
  }
}

PackedPosts analyze_stored(const Analyzer& analyzer, const StoredPost& post, std::int64_t serial) {
  std::vector<Token> words;
  for (ByteReader in(post.words); !in.done();) words.push_back({in.string(), in.amount()});
  const std::string text = words.empty() ? with_mentions_after_labels(post.text) : "";
  AnalyzedPost analyzed = analyzer.with_tokens(text, words, [&](TokenizedText tokenized) {
    // Where text is split only at spaces, the mask would be a word that unrelated posts share.
    std::erase_if(tokenized.tokens, [](const Token& token) { return token.word == private_mask; });
    return analyze_post(analyzer, tokenized);
  });
  return analyzed.is_hidden ? PackedPosts() : packed_as(std::move(analyzed), post, serial);
}

PackedPosts renamed(const PackedPosts& analysis, const StoredPost& post, std::int64_t serial) {
  return analysis.empty() ? PackedPosts() : packed_as(std::move(analysis.unpack()[0]), post, serial);
}

}  // namespace adlda
