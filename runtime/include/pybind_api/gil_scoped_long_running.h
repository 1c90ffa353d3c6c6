#pragma once

namespace mindspore {

// This runtime has no Python, and so no lock to release.
class GilReleaseWithCheck {};

}  // namespace mindspore
