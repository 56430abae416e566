#pragma once

#include <filesystem>
#include <string_view>

namespace adlda {

// File names inside the output folders of training runs and of comparisons.
constexpr std::string_view model_file_name = "model.adlda";
constexpr std::string_view metrics_file_name = "metrics.jsonl";
constexpr std::string_view checkpoints_name = "checkpoints";
constexpr std::string_view lock_name = ".lock";
constexpr std::string_view compared_training_name = "training.corpus";
constexpr std::string_view compared_test_name = "test.corpus";
constexpr std::string_view comparison_json_name = "comparison.json";
constexpr std::string_view comparison_page_name = "comparison.html";

constexpr std::string_view prepared_magic = "ADLDAcor";
constexpr std::string_view index_magic = "ADLDAidx";
bool is_prepared(const std::filesystem::path& file);

/// Whether the file is an adlda output other than a corpus: a model, an index, a report, or part of a run or
/// comparison.
bool is_own_file(const std::filesystem::path& file);
/// Whether it is the folder of a run or of a comparison.
bool is_own_folder(const std::filesystem::path& folder);

}  // namespace adlda
