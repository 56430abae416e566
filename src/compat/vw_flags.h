#pragma once

#include <optional>

#include "model/exchange/vw_rows.h"
#include "model/topic_model.h"

namespace adlda {

struct VwFlags {
  std::size_t topics = 0;
  double alpha = 0.1;
  double rho = 0.1;
  double corpus_documents = 10'000;
  double epsilon = 0.001;
  std::size_t minibatch = 1;
  double learning_rate = 0.5;
  double power_t = 0.5;
  double initial_t = 0;
  std::size_t passes = 1;
  std::optional<std::uint64_t> max_examples;
  VwRows rows;
  bool save_per_pass = false;
  bool test_only = false;
  bool quiet = false;
  bool names_cache = false;
  std::string data = "-";
  std::string predictions;
  std::string readable_model;
  std::string invert_hash;
  std::string final_regressor;

  std::optional<TopicModel> initial;  // From -i.
  std::string kept;                   // The flags that a model stores.
  std::optional<std::string> help;    // In place of all else.
};

/// Also reads the model of -i, whose stored flags stand in for those that are not given.
VwFlags parse_vw_flags(const std::vector<std::string>& words, Messages& messages);

}  // namespace adlda
