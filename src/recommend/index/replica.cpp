#include "recommend/index/replica.h"

namespace adlda {

Replica Replica::load(Store& store, ThreadPool& threads) {
  Store::Reading all = store.read_all();
  return {std::make_shared<Recommender>(all.model, std::move(all.changes), all.state.blend, threads),
          all.state, all.state.model_id, all.state.blend};
}

bool Replica::follow(Store& store, bool is_queried) {
  std::optional<Store::Reading> news = store.read_since(state, recommender->model(), model_id);
  if (!news) return false;
  if (news->state.revision != state.revision || (!is_queried && blend != state.blend)) {
    if (!is_queried || news->state.blend.popular_half_life == blend.popular_half_life)
      blend = news->state.blend;
    ThreadPool alone(1);
    recommender->apply(std::move(news->changes), blend, alone);
    state = std::move(news->state);
    is_worn = recommender->is_worn();
  }
  return true;
}

}  // namespace adlda
