#include "cli/overwriting.h"

#include <filesystem>

#include "model/model_file.h"
#include "run/run_folder.h"

namespace adlda {
namespace {

namespace fs = std::filesystem;

fs::path resolved(const fs::path& path) {
  std::error_code ignored;  // Reading or writing the path will report it.
  return fs::weakly_canonical(fs::absolute(path, ignored), ignored);
}

bool would_replace(const fs::path& output, const fs::path& input) {
  std::error_code missing;
  const fs::path target = resolved(output);
  if (target == resolved(input / model_file_name) || target == resolved(input / metrics_file_name))
    return !target.empty();
  if (!fs::is_regular_file(target, missing)) return false;
  if (target == resolved(input)) return true;
  const bool is_run =
      fs::exists(input / model_file_name, missing) || fs::exists(input / metrics_file_name, missing);
  return !is_run && target.native().starts_with((resolved(input) / "").native());
}

}  // namespace

void refuse_overwriting(const Arguments& arguments, const Options& options,
                        std::initializer_list<std::string_view> outputs) {
  for (const std::string_view flag : outputs) {
    const auto output = arguments.flags.find(std::string(flag));
    if (output == arguments.flags.end() || output->second == "-") continue;
    std::vector<std::string> others = arguments.operands;
    for (const Option& option : options) {
      const bool is_path =
          option.value_name == "FILE" || option.value_name == "MODEL" || option.value_name == "DIR";
      if (is_path && option.name != flag && arguments.flags.contains(option.name))
        others.push_back(arguments.flags.at(option.name));
    }
    for (const std::string& other : others) {
      if (other == "-" || !would_replace(output->second, other)) continue;
      throw InputError(
          fmt::format("--{} {} would replace {}{}, which this command also uses", flag, output->second,
                      resolved(other) == resolved(output->second) ? "" : "a file in ", other),
          "write to another place");
    }
  }
}

}  // namespace adlda
