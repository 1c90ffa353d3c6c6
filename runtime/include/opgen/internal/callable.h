// Not public API.
#pragma once

#include <utility>

namespace opgen::internal {

// A move-only std::function<Result()>. Every op has lambdas of its own, and for each of them the
// standard one instantiates some twenty functions.
template <typename Result>
class Callable {
 public:
  Callable() = default;

  template <typename Body>
  Callable(Body body)  // Implicit, as std::function's is.
      : body_(new Body(std::move(body))), call_(Call<Body>), delete_(Delete<Body>) {}

  Callable(Callable &&other) noexcept { *this = std::move(other); }

  Callable &operator=(Callable &&other) noexcept {
    if (this != &other) {
      Reset();
      body_ = other.body_;
      call_ = other.call_;
      delete_ = other.delete_;
      other.body_ = nullptr;
    }
    return *this;
  }

  ~Callable() { Reset(); }

  explicit operator bool() const { return body_ != nullptr; }
  Result operator()() const { return call_(body_); }

 private:
  template <typename Body>
  static Result Call(void *body) {
    return static_cast<Result>((*static_cast<Body *>(body))());
  }

  template <typename Body>
  static void Delete(void *body) {
    delete static_cast<Body *>(body);
  }

  void Reset() {
    if (body_ != nullptr) {
      delete_(body_);
    }
  }

  void *body_ = nullptr;
  Result (*call_)(void *) = nullptr;
  void (*delete_)(void *) = nullptr;
};

}  // namespace opgen::internal
