#include "recommend/index/framed_index.h"

#include "base/machine.h"
#include "base/unicode.h"
#include "model/model_file.h"
#include "recommend/index/stored_posts.h"

namespace adlda {
namespace {

constexpr std::string_view instants_section = "instants";
constexpr auto index_sections = std::apply(
    [](auto... of_model) {
      return std::array{of_model..., instants_section};
    },
    model_sections);
constexpr FileKind framed_index_kind{
    .magic = index_magic, .noun = "index", .version = 2, .sections = index_sections};

/// What the file has for the number of clicks learned from, if the weights were given.
constexpr std::uint64_t framed_blend_is_fixed = UINT64_MAX / 2;

struct FramedLink {
  std::uint32_t item;
  ClickTime time;
};

StoredPost stored_form(const AnalyzedPost& post, const Vocabulary& known) {
  std::vector<Token> words;
  for (const Term& term : post.known) {
    if (to_index(term.word) >= known.size()) throw MalformedBytes();
    words.push_back({known[term.word], term.weight});
  }
  for (const auto& [word, count] : post.unknown) words.push_back({word, count});
  StoredPost stored{.time = post.time};
  (post.has_group ? stored.group : stored.id) = post.name;
  set_content(stored, post.excerpt, words);
  return stored;
}

std::size_t num_characters(std::string_view text) {
  std::size_t count = 0;
  for (; !text.empty(); ++count) text.remove_prefix(first_character(text).size);
  return count;
}

}  // namespace

void read_framed_index(const std::filesystem::path& path, const std::function<Instant(LocalTime)>& to_instant,
                       Store& store) {
  FileGuard guard;
  FramedReader file(source_of(path, guard), framed_index_kind);
  IndexUpdate update{.model = std::make_shared<TopicModel>(read_model(file, /*is_whole_file=*/false))};
  const bool is_local = to_instant && !file.sections().contains(instants_section);
  const auto converted = [&](Instant time) {
    return is_local ? to_instant(LocalTime(time.time_since_epoch())) : time;
  };
  Bytes frame;
  ByteReader rest(frame);
  const auto in = [&]() -> ByteReader& {
    if (rest.done()) {
      frame = file.next().value_or("");
      rest = ByteReader(frame);
    }
    return rest;
  };

  update.group_column = in().string();
  const std::uint64_t posts_ever = in().varint();
  in().below(2);  // Whether there are excerpts.
  update.has_integer_ids = in().below(2) == 1;
  const std::uint64_t clicks_learned = in().varint();
  const Blend blend{.weights = in().fixed<std::array<double, 5>>(),
                    .popular_half_life = in().fixed<double>(),
                    .own_half_life = own_half_life_from_seconds(in().fixed<double>())};
  // The new words, the document frequencies and three counts follow, all of which are derived again.
  Vocabulary::read(in());
  in().array<std::uint64_t>();
  for (int count = 0; count < 3; ++count) in().varint();

  // Clicks name their items by the order of the items' first candidates.
  Vocabulary items;
  for (PackedPosts candidate; !(candidate = PackedPosts::read(in())).empty();) {
    items.add(plain_id(candidate.name()));
    for (const AnalyzedPost& post : candidate.unpack()) {
      StoredPost& stored = update.posts.emplace_back(stored_form(post, update.model->lexicon.words));
      if (stored.time) stored.time = converted(*stored.time);
      const std::size_t num_dots = stored.text.ends_with("...") ? 3 : 0;  // They show that it was cut.
      update.excerpt =
          std::max<std::uint64_t>(update.excerpt.value_or(0), num_characters(stored.text) - num_dots);
    }
    in().array<ProfileFeature>();
    if (in().below(2) == 1) in().fixed<Instant>();
  }
  const Vocabulary users = Vocabulary::read(in());
  for (std::size_t user = 0; user < users.size(); ++user) {
    for (const auto [item, time] : in().array<FramedLink>()) {
      if (item >= items.size()) throw MalformedBytes();
      update.clicks.add(users[word_at(user)], items[word_at(item)],
                        time == 0 ? 0 : click_time(converted(Instant(std::chrono::seconds(time)))));
    }
  }
  if (!in().done()) throw MalformedBytes();

  update.keeps_all_versions = true;
  ThreadPool threads(core_budget());
  Messages silence;
  store.write(std::move(update), threads, silence);
  store.edit_state([&](IndexState& state) {
    state.posts_ever = posts_ever;
    state.blend = blend;
    state.blend.is_given = clicks_learned == framed_blend_is_fixed;
    state.clicks_learned = std::min(clicks_learned, state.clicks);
  });
}

}  // namespace adlda
