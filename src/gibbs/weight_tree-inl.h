// Highway compiles this once for each instruction set, so its guard toggles.
#if defined(ADLDA_WEIGHT_TREE_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef ADLDA_WEIGHT_TREE_INL_H
#undef ADLDA_WEIGHT_TREE_INL_H
#else
#define ADLDA_WEIGHT_TREE_INL_H
#endif

#include <array>
#include <limits>

#include "base/aligned.h"
#include "base/vector_ops-inl.h"

HWY_BEFORE_NAMESPACE();
namespace adlda::HWY_NAMESPACE {

constexpr std::size_t fanout_bits = 5;
constexpr std::size_t fanout = std::size_t{1} << fanout_bits;

/// Weights to draw from, in a wide form of F+LDA's binary tree of sums. A node holds the sum of the weights
/// before each of its children, so on each level a change is one masked vector addition and a search one
/// vector comparison, with no branch.
template <std::size_t levels>
class WeightTree {
 public:
  HWY_INLINE WeightTree(AlignedVector<float>& memory, std::size_t size) : size_(size) {
    for (std::size_t level = 0, used = 0; level < levels; ++level) {
      nodes_[level] = &memory[used];
      used += round_up(size, fanout);
      size = divide_up(size, fanout);
    }
  }

  HWY_INLINE float total() const { return total_; }

  /// Sets weight i to a[i] b[i]. Both arrays are padded with zeros to whole nodes.
  HWY_INLINE void assign_products(const float* a, const float* b) {
    const Floats d;
    std::size_t size = size_;
    for (std::size_t i = 0; i < round_up(size, fanout); i += float_lanes) {
      hn::Store(hn::Mul(hn::Load(d, a + i), hn::Load(d, b + i)), d, nodes_[0] + i);
    }
    for (std::size_t level = 0; level < levels; ++level) {
      const std::size_t num_nodes = divide_up(size, fanout);
      float* const parents = level + 1 < levels ? nodes_[level + 1] : nullptr;
      if (parents != nullptr) std::fill_n(parents + round_up(num_nodes, fanout) - fanout, fanout, 0.0F);
      for (std::size_t node = 0; node < num_nodes; ++node) {
        total_ = accumulate(nodes_[level] + node * fanout);
        if (parents != nullptr) parents[node] = total_;
      }
      // No search can reach a child that is not there.
      std::fill(nodes_[level] + size, nodes_[level] + num_nodes * fanout,
                std::numeric_limits<float>::infinity());
      size = num_nodes;
    }
  }

  HWY_INLINE void add(std::size_t index, float change) {
    const Floats d;
    const auto changes = hn::Set(d, change);
    total_ += change;
    for (std::size_t level = 0; level < levels; ++level, index /= fanout) {
      float* const node = nodes_[level] + index / fanout * fanout;
      const float* const later = &later_children[index % fanout * fanout];
      for (std::size_t i = 0; i < fanout; i += float_lanes) {
        hn::Store(hn::MulAdd(changes, hn::Load(d, later + i), hn::Load(d, node + i)), d, node + i);
      }
    }
  }

  HWY_INLINE float sum_before(std::size_t index) const {
    float sum = 0;
    for (std::size_t level = 0; level < levels; ++level, index /= fanout) sum += nodes_[level][index];
    return sum;
  }

  /// The index at which the running sum of the weights passes `target`.
  HWY_INLINE std::size_t find(float target) const {
    const Floats d;
    std::size_t index = 0;
    for (std::size_t level = levels; level-- > 0;) {
      const float* const node = nodes_[level] + index * fanout;
      const auto targets = hn::Set(d, target);
      std::size_t reached = 0;
      for (std::size_t i = 0; i < fanout; i += float_lanes)
        reached += hn::CountTrue(d, hn::Le(hn::Load(d, node + i), targets));
      const std::size_t child =
          std::max<std::size_t>(reached, 1) - 1;  // Rounding can make `target` negative.
      target -= node[child];
      index = index * fanout + child;
    }
    return index;
  }

 private:
  /// Row i has a 1 for each child after i.
  alignas(64) static constexpr std::array<float, fanout* fanout> later_children = [] {
    std::array<float, fanout * fanout> table{};
    for (std::size_t i = 0; i < table.size(); ++i) table[i] = i % fanout > i / fanout ? 1 : 0;
    return table;
  }();

  /// Replaces each of a node's weights by the sum of those before it, and returns the sum of all.
  static HWY_INLINE float accumulate(float* node) {
    const Floats d;
    auto carried = hn::Zero(d);
    for (std::size_t i = 0; i < fanout; i += float_lanes) {
      const auto sums = prefix_sums(d, hn::Load(d, node + i));
      hn::Store(hn::Add(carried, shift_up<1>(d, sums)), d, node + i);
      carried = hn::Add(carried, last_lane(d, sums));
    }
    return hn::GetLane(carried);
  }

  std::size_t size_;
  std::array<float*, levels> nodes_{};  // The leaves first.
  float total_ = 0;
};

}  // namespace adlda::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
