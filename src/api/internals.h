#pragma once

#include "adlda/adlda.h"
#include "analysis/analyzer.h"

namespace adlda {

struct Model::State {
  explicit State(std::shared_ptr<const TopicModel> shared) : model(std::move(shared)), analyzer(*model) {}

  std::shared_ptr<const TopicModel> model;
  Analyzer analyzer;
};

/// Leads between the public classes and what they hold, for the jobs that add files and ranks to them.
struct Internals {
  static Model model_of(std::shared_ptr<const TopicModel> model) {
    return Model(std::make_shared<Model::State>(std::move(model)));
  }
  static Model model_of(TopicModel model) {
    return model_of(std::make_shared<const TopicModel>(std::move(model)));
  }
  static const TopicModel& of(const Model& model) { return *model.state_->model; }
  static const std::shared_ptr<const TopicModel>& shared(const Model& model) { return model.state_->model; }
  static const Analyzer& analyzer(const Model& model) { return model.state_->analyzer; }
  static Index index_of(std::shared_ptr<LiveIndex> live) { return Index(std::move(live)); }
  static LiveIndex& of(const Index& index) { return *index.live_; }

  // `Model::load` and `Model::edit`, before the options in their messages are spelt for a C++ caller.
  static Model load(const std::filesystem::path& path);
  static Model edit(const Model& model, const Edits& edits, const Model* like, Messages& messages);
};

}  // namespace adlda
