#include "cli/command.h"

#include "train/settings.h"

namespace adlda {

Options Command::all_options() {
  Options all = options();
  if (info().parallelism != Parallelism::none) {
    all.push_back(number_option("threads", "N",
                                "for each rank (default: its share of the cores that it may use)", threads_,
                                {1, max_threads}));
  }
  all.push_back({"help", "", "show this help", [](const std::string&) {}});
  return all;
}

Commands all_commands() {
  Commands commands;
  for (MakeCommand* make : {make_inspect, make_tokenize, make_prepare, make_train, make_topics, make_eval,
                            make_edit, make_infer, make_recommend, make_compare, make_diff, make_trends,
                            make_report, make_doctor, make_export, make_import}) {
    commands.push_back(make());
  }
  return commands;
}

}  // namespace adlda
