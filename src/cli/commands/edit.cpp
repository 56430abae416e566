#include "base/unicode.h"
#include "base/white_space.h"
#include "cli/command.h"
#include "io/extensions.h"
#include "model/editing.h"
#include "model/model_file.h"

namespace adlda {
namespace {

std::size_t topic_number(std::string_view text, std::string_view flag, std::string_view example) {
  if (const auto number = parse_number<std::size_t>(trim(text))) return *number;
  throw InputError(fmt::format("--{} has {} in place of a topic's number", flag, excerpt(text)),
                   fmt::format("write it as --{} {}", flag, example));
}

std::vector<std::size_t> topic_numbers(std::string_view text, std::string_view flag) {
  std::vector<std::size_t> numbers;
  for (std::size_t start = 0, end = 0; end < text.size(); start = end + 1) {
    end = std::min(text.find(',', start), text.size());
    numbers.push_back(topic_number(text.substr(start, end - start), flag, "3,9"));
  }
  return numbers;
}

class EditCommand final : public Command {
 public:
  CommandInfo info() const override {
    return {"edit",
            "MODEL",
            "Name, merge and hide topics, in a new model. No topic's number changes.",
            "adlda edit run --name 7=Football --merge 3,9 --hide 12 --out edited.adlda",
            1,
            1};
  }

  Options options() override {
    return {list_option("name", "N=TEXT", "a topic's name; without TEXT it has its distinctive words again",
                        names_),
            list_option("merge", "N,N[,...]", "these topics become the first, and the others stay empty",
                        merges_),
            list_option("hide", "N[,...]",
                        "these still absorb their words, but are in no mix or recommendation", hidden_),
            list_option("show", "N[,...]", "undoes --hide", shown_),
            text_option("out", "MODEL", "the new model's file", out_).required()};
  }

  int run(Context& context) override {
    const Edits edits = parsed();
    const TopicModel model = edited(load_model(context.operands[0]), edits);
    warn_if_misnamed(out_, "a model", {}, context.console);
    save_model(model, out_);
    context.console.note("wrote " + out_);
    return exit_done;
  }

 private:
  Edits parsed() const {
    Edits edits;
    for (const std::string_view text : names_) {
      const std::size_t sign = text.find('=');
      if (sign == std::string_view::npos || !is_utf8(text))
        throw InputError("--name takes a topic's number, an equals sign and UTF-8 text",
                         "write it as --name 7=Football");
      edits.names.emplace_back(topic_number(text.substr(0, sign), "name", "7=Football"),
                               trim(text.substr(sign + 1)));
    }
    for (const std::string& text : merges_) {
      const std::vector<std::size_t>& group = edits.merges.emplace_back(topic_numbers(text, "merge"));
      if (std::ranges::adjacent_find(group, std::not_equal_to{}) == group.end())
        throw InputError(fmt::format("--merge {} names fewer than two topics", excerpt(text)),
                         "write it as --merge 3,9");
    }
    for (const std::string& text : hidden_)
      std::ranges::copy(topic_numbers(text, "hide"), std::back_inserter(edits.hidden));
    for (const std::string& text : shown_)
      std::ranges::copy(topic_numbers(text, "show"), std::back_inserter(edits.shown));
    return edits;
  }

  std::vector<std::string> names_;
  std::vector<std::string> merges_;
  std::vector<std::string> hidden_;
  std::vector<std::string> shown_;
  std::string out_;
};

}  // namespace

std::unique_ptr<Command> make_edit() { return std::make_unique<EditCommand>(); }

}  // namespace adlda
