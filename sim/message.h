#pragma once

#include <string>
#include <string_view>
#include <type_traits>
#include <utility>

namespace hcclsim::sim {

// Plain values on their way between two processes of one program. They are taken in the order they were put.
class Message {
 public:
  Message() = default;
  explicit Message(std::string bytes) : bytes_(std::move(bytes)) {}

  template <typename... Values>
  Message& Put(const Values&... values) {
    static_assert((std::is_trivially_copyable_v<Values> && ...));
    (bytes_.append(reinterpret_cast<const char*>(&values), sizeof(values)), ...);
    return *this;
  }
  Message& PutText(std::string_view text) {
    Put(text.size()).bytes_ += text;
    return *this;
  }

  template <typename Value>
  Value Take() {
    Value value{};
    TakeBytes(sizeof(value)).copy(reinterpret_cast<char*>(&value), sizeof(value));
    return value;
  }
  std::string_view TakeText() { return TakeBytes(Take<size_t>()); }

  bool AtEnd() const { return taken_ == bytes_.size(); }
  const std::string& bytes() const { return bytes_; }

 private:
  std::string_view TakeBytes(size_t count) {
    return std::string_view(bytes_).substr(std::exchange(taken_, taken_ + count), count);
  }

  std::string bytes_;
  size_t taken_ = 0;
};

}  // namespace hcclsim::sim
