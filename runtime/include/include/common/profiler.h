#pragma once

#include <string>

namespace mindspore::runtime {

enum class ProfilerModule { kPynative };
enum class ProfilerEvent { kExecute };

// This runtime has no profiler.
class ProfilerRecorder {
 public:
  ProfilerRecorder(ProfilerModule, ProfilerEvent, const std::string &) {}
};

}  // namespace mindspore::runtime
