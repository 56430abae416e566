#include "text/word_list.h"

#include <charconv>
#include <cmath>
#include <utility>

#include "base/unicode.h"
#include "base/white_space.h"
#include "word_list_path.h"

// Lines of `word frequency tag`.
asm(".pushsection .rodata\n.globl adlda_word_list\n.hidden adlda_word_list\n"
    "adlda_word_list: .incbin \"" ADLDA_WORD_LIST "\"\n.byte 0\n.popsection");
extern "C" const char adlda_word_list[];  // NOLINT(*-avoid-c-arrays)

namespace adlda {
namespace {

constexpr std::uint32_t num_first_nodes = 1 << 16;
constexpr int slot_bits = 20;  // Twice the list's prefixes.
constexpr double listed_tokens = 6e7;
constexpr float cost_unit = 1.0F / 1024;
constexpr float unlisted_character_cost = 18;
/// The list has many compounds, such as 足球比赛, at its lowest frequency. At this cost they yield to two
/// common words, which relate more posts. Word learning restores those that a corpus uses as one.
constexpr double compound_cost = 28;
constexpr double compound_frequency = 3;

/// The list dates from 2012. These are newer, and their parts would make other words.
constexpr std::string_view newer_words =
    "微博 微信 抖音 快手 知乎 美团 饿了么 拼多多 小红书 朋友圈 公众号 小程序 二维码 爱奇艺 哔哩哔哩 唯品会 "
    "天猫 闲鱼 "
    "钉钉 滴滴 携程 去哪儿 余额宝 花呗 网易云 今日头条 字节跳动 宁德时代 蔚来 小鹏 特斯拉 海底捞 喜茶 瑞幸 "
    "优衣库 "
    "大疆 红米 鸿蒙 王者荣耀 英雄联盟 双十一 双十二 直播间 短视频 网红 带货 网购 代购 秒杀 包邮 拼团 优惠券 "
    "网约车 "
    "共享单车 新能源 充电桩 充电宝 区块链 比特币 大数据 云计算 物联网 自媒体 电竞 手游 二次元 表情包 学区房 "
    "二胎";
constexpr double newer_frequency = 1000;

std::uint32_t home_of(std::uint64_t parent, char16_t character) {
  return num_first_nodes +
         static_cast<std::uint32_t>((parent << 16 | character) * 0x9E3779B97F4A7C15 >> (64 - slot_bits));
}

}  // namespace

const WordList& WordList::packaged() {
  static const WordList& list = *new WordList;  // Never freed: a thread may still use it at exit.
  return list;
}

WordList::WordList() : nodes_(num_first_nodes + (1 << slot_bits)) {
  for (std::string_view rest = adlda_word_list; !rest.empty(); rest.remove_prefix(rest.find('\n') + 1)) {
    const std::size_t space = rest.find(' ');
    unsigned frequency = 0;
    std::from_chars(rest.data() + space + 1, rest.data() + rest.size(), frequency);
    add(rest.substr(0, space), frequency);
  }
  std::vector<std::string_view> words;
  split_fields(newer_words, words);
  for (const std::string_view word : words) add(word, newer_frequency);
}

void WordList::add(std::string_view word, double frequency) {
  const bool is_compound = word.size() >= 4 * ideograph_bytes && frequency <= compound_frequency;
  std::uint32_t node = 0;
  for (; !word.empty(); word.remove_prefix(ideograph_bytes)) {
    const char32_t code = first_character(word).code;
    if (!is_common_ideograph(code)) return;
    const auto character = static_cast<char16_t>(code);
    const std::uint32_t parent = std::exchange(node, node == 0 ? character : child_of(node, character));
    nodes_[node].parent = parent;
    nodes_[node].character = character;
  }
  nodes_[node].cost = static_cast<std::uint16_t>(
      (is_compound ? compound_cost : std::log(listed_tokens / frequency)) / cost_unit);
}

std::uint32_t WordList::child_of(std::uint32_t parent, char16_t character) const {
  for (std::uint32_t at = home_of(parent, character);;
       at = at + 1 < nodes_.size() ? at + 1 : num_first_nodes) {
    if (nodes_[at].character == 0 || (nodes_[at].parent == parent && nodes_[at].character == character))
      return at;
  }
}

// Costs are multiples of a power of two, so sums in a post are exact, and the same on every processor.
void WordList::split(std::u16string_view run, std::vector<Step>& steps) const {
  steps.assign(run.size() + 1, {});
  for (std::size_t at = 1; at < run.size(); ++at) __builtin_prefetch(&nodes_[home_of(run[at - 1], run[at])]);
  for (std::size_t start = run.size(); start-- > 0;) {
    Step best{unlisted_character_cost + steps[start + 1].cost, 1};
    std::uint32_t node = run[start];
    for (std::uint32_t length = 1; nodes_[node].character != 0; ++length) {
      const float cost = cost_unit * static_cast<float>(nodes_[node].cost) + steps[start + length].cost;
      if (nodes_[node].cost != 0 && cost <= best.cost) best = {cost, length};
      if (start + length == run.size()) break;
      node = child_of(node, run[start + length]);
    }
    steps[start] = best;
  }
}

float WordList::cost_of(std::u16string_view run) const {
  thread_local std::vector<Step> steps;
  split(run, steps);
  return steps[0].cost;
}

bool WordList::contains(std::string_view word) const {
  std::uint32_t node = 0;
  for (; !word.empty(); word.remove_prefix(ideograph_bytes)) {
    const char32_t code = first_character(word).code;
    if (!is_common_ideograph(code)) return false;
    node = node == 0 ? code : child_of(node, static_cast<char16_t>(code));
    if (nodes_[node].character == 0) return false;
  }
  return nodes_[node].cost != 0;
}

}  // namespace adlda
