#include "records/column_names.h"

#include "base/unicode.h"

namespace adlda {
namespace {

/// Each list has a space before and after every name. The second counts only where the first finds nothing.
const std::map<Role, std::array<std::string_view, 2>> usual_names{
    {Role::user,
     {" user userid uid 用户 用户id 用户编号 ",
      " query queryid customer customerid visitorid memberid reader readerid "}},
    {Role::item,
     {" item items itemid itemids candidate ",
      " post postid article articleid newsid noteid docid videoid movieid product productid 文章id 商品id "
      "物品id "}},
    {Role::time,
     {" time timestamp ts datetime clicktime eventtime 时间 点击时间 ", " date createdat tdat 日期 "}},
    {Role::mark, {" click clicked isclick isclicked clk 点击 是否点击 ", " label "}},
    {Role::event,
     {" event eventtype eventname feedbacktype feedback action actiontype behavior behaviortype behaviour "
      "interactiontype 行为 行为类型 事件 事件类型 ",
      ""}}};

/// Without case, marks between its words, or the type that RecBole appends, as in `user_id:token`.
std::string bare_name(std::string_view name) {
  std::string bare = fold(name.substr(0, name.find(':')));
  std::erase_if(bare, [](char byte) { return byte == ' ' || byte == '_' || byte == '-' || byte == '.'; });
  return bare;
}

bool is_listed(const std::string& bare, std::string_view names) {
  return !bare.empty() && names.find(' ' + bare + ' ') != std::string_view::npos;
}

bool may_name_posts(const std::string& name) {
  const std::string bare = bare_name(name);
  const bool is_person =
      is_listed(bare, usual_names.at(Role::user)[0]) || is_listed(bare, " authorid 作者id ");
  const bool is_word = bare.ends_with("paid") || bare.ends_with("valid");
  return !is_person && !is_word && name.find('.') == std::string::npos &&
         (bare.ends_with("id") || bare.ends_with("编号") || fold(name).ends_with("_no") ||
          is_listed(bare, " idstr key sku asin isbn 序号 "));
}

}  // namespace

Cells columns_named_for(Role role, const TableHeader& header) {
  Cells found;
  for (const std::string_view names : usual_names.at(role)) {
    if (!found.empty()) break;
    std::ranges::copy_if(header.names, std::back_inserter(found),
                         [&](const std::string& name) { return is_listed(bare_name(name), names); });
  }
  return found;
}

std::string usual_author_column(const Cells& names) {
  for (const std::string_view usual :
       {" authorid 作者id ", " userid uid 用户id 用户编号 ", " author 作者 ", " user 用户 "}) {
    const auto found = std::ranges::find_if(
        names, [&](const std::string& name) { return is_listed(bare_name(name), usual); });
    if (found == names.end()) continue;
    const auto is_same = [&](const std::string& name) { return fold(name) == fold(*found); };
    if (std::ranges::count_if(names, is_same) == 1) return *found;
  }
  return "";
}

bool is_usual_event(std::string_view value) {
  return is_negative_event(value) ||
         is_listed(bare_name(value), " click like read star view pv buy purchase share 点击 点赞 ");
}

bool is_negative_event(std::string_view value) {
  return is_listed(bare_name(value),
                   " dislike unlike downvote hide skip block notinterested impression show exposure 曝光 "
                   "不喜欢 不感兴趣 ");
}

std::optional<std::string> other_id_column(const TableHeader& header, const Options& options) {
  TableHeader others = header;
  std::erase_if(others.names,
                [&](const std::string& name) { return fold(name) == fold(options[opt::text_column]); });
  if (!header.is_numbered && others.has(options[opt::item_column])) return options[opt::item_column];
  Cells found = columns_named_for(Role::item, others);
  // A column such as `post` may as well hold a title.
  std::erase_if(found,
                [](const std::string& name) { return bare_name(name) != "item" && !may_name_posts(name); });
  if (found.size() == 1) return found[0];
  if (found.empty()) std::ranges::copy_if(others.names, std::back_inserter(found), may_name_posts);
  if (found.empty()) return std::nullopt;
  throw InputError(fmt::format("{} has no column `id`, and a log may name its posts by {}", header.place.file,
                               listed_cells(found)),
                   fmt::format("choose the column of their ids with {}", opt::id_column));
}

}  // namespace adlda
