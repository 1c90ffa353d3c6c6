// How an author's functions run while the checker is at work.
#pragma once

namespace opgen::internal {

// With `is_guarded`, a kernel runs twice, on copies of its tensors that lie between guard zones, and the launch throws
// if it writes where it must not or leaves an output unwritten. With `must_repeat` it also throws if the two results
// differ. A call with an empty tensor is first tried in a child process, where a crash does no harm.
void GuardKernels(bool is_guarded, bool must_repeat);

}  // namespace opgen::internal
