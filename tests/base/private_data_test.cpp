#include "base/private_data.h"

#include <random>
#include <vector>

#include "base/errors.h"
#include "support/catch.h"

namespace adlda {
namespace {

/// Spells phone numbers, addresses and handles at random. Each ends with the digits 8765, which must not be
/// shown.
class Speller {
 public:
  std::string mobile() {
    const std::string gap = any({"", " ", "  ", "\u3000", "\u00a0", "-", " - ", "—", "–", "－", "/", "_", "·",
                                 ".", "~", ",", "\u200b", "\n", "❤️"});
    return any({"", "+86", "+86 ", "（+86）", "0086-"}) + digits("138") + gap + digits("0013") + gap +
           digits("8765");
  }
  std::string landline() {
    return any({"027-", "（027）", "(027) ", "【027】", "027 ", "+1 (415) ", "+44 20 ", "电话：", "Tel. ",
                ""}) +
           digits("6543") + any({"", " ", "-", "—", "\u3000"}) + digits("8765");
  }
  std::string id_card() {
    const std::string gap = any({"", " ", "-"});
    return digits("420106") + gap + digits("19900307") + gap + digits("8765");
  }
  std::string address() {
    return any({"zhang.san", "maría.núñez", "иван", "ＺＨＡＮＧ", "a_b+c"}) + "8765" +
           any({"@", "＠", " @ ", "#", "(at)", "[at]", " [at] "}) + any({"example", "163", "mail.example"}) +
           any({".", "．", "。", " . ", "点", "(dot)"}) + any({"com", "COM", "cn"});
  }
  std::string handle() {
    return any({"微信", "加微信", "VX", "ＱＱ", "v信", "WeChat", "Telegram", "薇", "抖音"}) +
           any({"", "号", "號", "号码", " ID"}) +
           any({":", "：", " ", "\u3000", "是", "为", "（", "【", "「", " - ", "👉"}) +
           any({"zhang", "li_", "Иван", "ｗａｎｇ"}) + "8765";
  }
  std::string mention() {
    return any({"@", "＠"}) + any({"josé_garcía", "иван_петров", "小猫-", "a.b"}) + "8765";
  }

  std::string any(const std::vector<std::string>& choices) { return choices[generator_() % choices.size()]; }

 private:
  std::string digits(std::string_view plain) {
    const std::vector<std::string> zeros{"0", "０", "٠", "𝟎"};  // The other digits follow in the last byte.
    const std::string zero = generator_() % 2 == 0 ? "0" : any(zeros);
    std::string spelt;
    for (const char digit : plain) (spelt += zero).back() += static_cast<char>(digit - '0');
    return spelt;
  }

  std::mt19937 generator_{1};
};

}  // namespace

TEST_CASE("private data is starred however it is spelt", "[base]") {
  Speller speller;
  for (const auto spell : {&Speller::mobile, &Speller::landline, &Speller::id_card, &Speller::address,
                           &Speller::handle, &Speller::mention}) {
    for (int trial = 0; trial < 2000; ++trial) {
      const std::string text = speller.any({"武汉缺口罩，", "Help us: "}) + (speller.*spell)() +
                               speller.any({"，谢谢", " thanks"});
      const std::string shown = without_private(text);
      INFO(text << " is shown as " << shown);
      for (const char* secret : {"876", "８７６", "٨٧٦", "𝟖𝟕𝟔"})
        REQUIRE(shown.find(secret) == std::string::npos);
      REQUIRE((shown.starts_with("武汉缺口罩，") || shown.starts_with("Help us: ")));
      REQUIRE((shown.ends_with("，谢谢") || shown.ends_with(" thanks")));
      REQUIRE(without_private(shown) == shown);
    }
  }
}

TEST_CASE("a mobile number is found in words and digit by digit", "[base]") {
  for (const char* number : {"一三八零零一三八七六五", "幺38〇〇13捌765", "1 3 8 0 0 1 3 8 7 6 5",
                             "①③⑧⓪⓪①③⑧⑦⑥⑤", "138oo138765", "138&nbsp;0013&nbsp;8765", "138<b>0013</b>8765"})
    CHECK(without_private(std::string("找我") + number + "吧") == "找我***吧");
}

TEST_CASE("dates, amounts and ordinary words are not starred", "[base]") {
  for (const char* text :
       {"2020-02-12 08:05:00", "截至20200212，捐款10000000元，累计1234567例", "圆周率是3.1415926",
        "2018 2019 2020", "月薪10000-20000", "比分13-15 19-17 15-13", "QQ music", "微信，Facebook和微博",
        "look at example.com", "see you @ noon", "1,234,567,890", "ＡＢＣ１２３"})
    CHECK(without_private(text) == text);
}

TEST_CASE("a message shows an id, but not a post's private data", "[base]") {
  for (const char* id : {"4470013800138765", "1581494700000", "p12345678"})
    CHECK(value_without_private(id) == id);
  for (const char* id :
       {"0044-2079460958", "010-62345678", "13800138765", "42010619900307876X", "li@example.org"})
    CHECK(value_without_private(id) == "***");
  CHECK(excerpt("请拨027-65438765") == "'请拨***'");
  CHECK(excerpt(std::string(55, '.') + " 13800138765").find('1') == std::string::npos);
}

}  // namespace adlda
