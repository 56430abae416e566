#include "report/page.h"

#include <fmt/format.h>

#include <boost/algorithm/string/replace.hpp>

#include "report_assets.h"

namespace adlda {

std::string make_page(PageKind kind, const Json& data) {
  // A text that holds </script> must not end the element.
  const std::string json = boost::replace_all_copy(json_text(data), "<", "\\u003c");
  const bool is_report = kind == PageKind::report;
  return fmt::format(R"(<!DOCTYPE html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'; script-src 'unsafe-inline'">
<title>adlda: {}</title>
<style>{}</style>
</head>
<body>{}
<script type="application/json" id="data">{}</script>
<script>{}{}</script>
</body>
</html>
)",
                     is_report ? "topics" : "comparison", assets::page_css,
                     is_report ? assets::report_html : assets::comparison_html, json, assets::page_js,
                     is_report
                         ? fmt::format("{}{}{}", assets::labels_js, assets::timeline_js, assets::report_js)
                         : std::string(assets::comparison_js));
}

}  // namespace adlda
