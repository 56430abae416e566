#pragma once

#include <array>
#include <cstdint>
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
bool is_prepared(const std::filesystem::path& file);

/// This starts an index in the framed format of earlier releases.
constexpr std::string_view index_magic = "ADLDAidx";
/// An index is an SQLite database whose header has this, which spells ADLi.
constexpr std::uint32_t index_application_id = 0x41444C69;
/// SQLite keeps files beside a database, whose names end with these.
constexpr std::array<std::string_view, 3> index_side_endings{"-wal", "-shm", "-journal"};
/// In either format.
bool is_index(const std::filesystem::path& file);
bool is_index_database(const std::filesystem::path& file);
/// Whether it is one of the files that SQLite keeps beside an index.
bool is_beside_index(const std::filesystem::path& file);

/// Whether the file is an adlda output other than a corpus: a model, an index, a report, or part of a run or
/// comparison.
bool is_own_file(const std::filesystem::path& file);
/// Whether it is the folder of a run or of a comparison.
bool is_own_folder(const std::filesystem::path& folder);

}  // namespace adlda
