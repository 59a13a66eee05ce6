#pragma once

#include <span>
#include <vector>

namespace hccl {

// Walks a list in HCCL's way: `for (auto it = queue.Iter(); it.HasNext(); ++it)`. It looks through pointers.
template <typename Item>
class Cursor {
 public:
  explicit Cursor(const std::vector<Item>& items) : rest_(items) {}

  bool HasNext() const { return !rest_.empty(); }
  Cursor& operator++() {
    rest_ = rest_.subspan(1);
    return *this;
  }
  const auto& operator*() const {
    if constexpr (requires { *rest_.front(); }) {
      return *rest_.front();
    } else {
      return rest_.front();
    }
  }
  const auto* operator->() const { return &**this; }

 private:
  std::span<const Item> rest_;
};

}  // namespace hccl
