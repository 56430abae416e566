#include "trends/trends_file.h"

#include <absl/strings/escaping.h>
#include <fmt/format.h>

#include "base/hash.h"
#include "base/json.h"
#include "base/private_data.h"
#include "base/white_space.h"
#include "io/file.h"

namespace adlda {
namespace {

constexpr std::uint64_t history_version = 1;

Bytes history_bytes(const History& history) {
  constexpr std::size_t story_bytes = 400;
  Bytes out;
  out.reserve(history.timeline.rows().size() * (history.timeline.num_topics() + 2) * 2 *
                  sizeof(std::int64_t) +
              history.stories.size() * story_bytes);
  put_varint(out, static_cast<std::uint64_t>(history.timeline.period()));
  put_varint(out, history.timeline.num_topics());
  put_string(out, history.time_zone);
  put_fixed(out, std::array{history.lineage, history.last_update, history.records});
  put_varint(out, history.timeline.rows().size());
  for (const auto& [start, row] : history.timeline.rows()) {
    put_fixed(out, start);
    put_fixed(out, std::array{row.documents, row.with_topics});
    put_array(out, row.sums);
    put_array(out, row.leads);
  }
  put_varint(out, history.counted.size());
  for (const auto& [day, hashes] : history.counted) {
    put_fixed(out, day);
    put_varint(out, hashes.size());
    for (const auto& [hash, entry] : hashes.entries()) put_fixed(out, hash);
  }
  for (const auto& [cell, story] : history.stories) {
    put_fixed(out, cell.first);
    put_varint(out, cell.second);
    put_varint(out, story.posts);
    put_string(out, story.headline);
    put_varint(out, story.words.size());
    for (const std::string& word : story.words) put_string(out, word);
    put_varint(out, story.examples.size());
    for (const TypicalDocument& example : story.examples) {
      put_fixed(out, static_cast<float>(example.share));
      put_string(out, example.id);
      put_string(out, example.text);
    }
  }
  return out;
}

History history_in(ByteReader in) {
  History history(
      Timeline{static_cast<Period>(in.below(names_of(Period()).size())), in.below(max_topics + 1)});
  const std::size_t num_topics = history.timeline.num_topics();
  history.time_zone = in.string();
  for (std::uint64_t* number : {&history.lineage, &history.last_update, &history.records})
    *number = in.fixed<std::uint64_t>();
  for (std::size_t left = in.count(); left > 0; --left) {
    const auto start = in.fixed<LocalTime>();
    const Timeline::Row row{.documents = in.fixed<std::int64_t>(),
                            .with_topics = in.fixed<std::int64_t>(),
                            .sums = in.array<std::int64_t>(),
                            .leads = in.array<std::int64_t>()};
    if (row.sums.size() != num_topics || row.leads.size() != num_topics) throw MalformedBytes();
    history.timeline.add(start, row);
  }
  for (std::size_t left = in.count(); left > 0; --left) {
    CountedDay& counted = history.counted.emplace_back(CountedDay{in.fixed<LocalTime>()});
    for (const std::uint32_t hash : in.array<std::uint32_t>()) counted.hashes.add(hash);
  }
  while (!in.done()) {
    Story& story = history.stories[PeriodTopic{in.fixed<LocalTime>(), in.below(num_topics)}];
    // The texts are masked again, because the file may come from an earlier release that recognized less
    // private data.
    story = {.posts = in.varint(), .headline = without_private(in.string())};
    for (std::size_t left = in.count(); left > 0; --left) story.words.push_back(without_private(in.string()));
    for (std::size_t left = in.count(); left > 0; --left)
      story.examples.push_back({.share = in.fixed<float>(),
                                .id = std::string(in.string()),
                                .text = without_private(in.string()),
                                .terms = {}});
  }
  if (history.timeline.rows().empty()) throw MalformedBytes();
  return history;
}

std::string checksum_of(std::string_view bytes) { return fmt::format("{:016x}", hash_bytes(bytes)); }

Json burst_json(const Burst& burst, const Trends& trends) {
  return {{"period", trends.name_of(burst.period)},
          {"topic", burst.topic},
          {"score", rounded(burst.score, 6)},
          {"share", rounded(burst.share, 4)},
          {"usual_share", rounded(burst.usual_share, 4)}};
}

Json events_json(const Trends& trends) {
  Json events = Json::array();
  for (const auto& [burst, story, related_bursts] : trends.events) {
    Json& entry = events.emplace_back(burst_json(burst, trends));
    entry.update({{"headline", story.headline},
                  {"words", story.words},
                  {"examples", Json::array()},
                  {"also", Json::array()}});
    for (const TypicalDocument& example : story.examples) entry["examples"].push_back(example.id);
    for (const Burst& related : related_bursts) entry["also"].push_back(burst_json(related, trends));
  }
  return events;
}

}  // namespace

// The shares and the history have a number for each period and topic, which may be tens of millions. So they
// are written in pieces, and never held as JSON values.
void write_trends(const Trends& trends, const std::function<void(std::string_view)>& write) {
  const auto write_value = [&](std::string_view before, const Json& value) {
    write(before);
    write(trim(json_text(value)));
  };
  Json periods = Json::array();
  Json documents = Json::array();
  for (const auto& [start, row] : trends.history.timeline.rows()) {
    periods.push_back(trends.name_of(start));
    documents.push_back(row.documents);
  }
  write_value(R"({"periods":)", periods);
  write_value(R"(,"documents":)", documents);

  write(R"(,"shares":[)");
  for (std::string_view separator; const auto& [start, row] : trends.history.timeline.rows()) {
    std::string text = std::string(std::exchange(separator, ",")) + '[';
    for (std::size_t topic = 0; topic < row.sums.size(); ++topic)
      fmt::format_to(std::back_inserter(text), "{}{:.7g}", topic > 0 ? "," : "", row.share(topic));
    write(text += ']');
  }
  write_value(R"(],"bursts":)", events_json(trends));
  write_value(R"(,"names":)", trends.names);

  const Bytes history = history_bytes(trends.history);
  write(fmt::format(R"(,"history":{{"version":{},"checksum":"{}","base64":")", history_version,
                    checksum_of(history)));
  constexpr std::size_t piece_bytes = 3 << 18;  // Base64 pads only what is not a multiple of 3.
  for (std::size_t at = 0; at < history.size(); at += piece_bytes)
    write(absl::Base64Escape(history.substr(at, piece_bytes)));
  write("\"}}\n");
}

History read_history(std::string_view json, std::string_view name) {
  const auto is_needed = [](int depth, Json::parse_event_t event, const Json& parsed) {
    return depth != 1 || event != Json::parse_event_t::key || parsed == "history";
  };
  const Json all = Json::parse(json, is_needed, false);
  if (!all.contains("history")) {
    throw InputError(fmt::format("{} is not a whole result of trends with its history", name),
                     fmt::format("make one from all the posts, with {}", option_named("json")));
  }
  try {
    const Json& stored = all["history"];
    if (stored.at("version").get<std::uint64_t>() > history_version)
      throw InputError(fmt::format("{} is from a later adlda", name), "upgrade adlda");
    Bytes bytes;
    if (absl::Base64Unescape(stored.at("base64").get_ref<const std::string&>(), &bytes) &&
        stored.at("checksum") == checksum_of(bytes))
      return history_in(ByteReader(bytes));
  } catch (const Json::exception&) {  // NOLINT(bugprone-empty-catch): reported below.
  } catch (const MalformedBytes&) {   // NOLINT(bugprone-empty-catch)
  }
  throw InputError(fmt::format("the history in {} is damaged", name),
                   "use an older result, or start from all the posts");
}

History load_history(const std::string& path, FileGuard& guard) {
  File file = File::input(path, guard);
  std::string json;
  std::array<char, 1 << 16> buffer{};
  for (std::size_t size = 0; (size = file.read_some(buffer)) > 0;) json.append(buffer.data(), size);
  return read_history(json, path);
}

}  // namespace adlda
