#pragma once

#include <cstddef>
#include <vector>

#include "profiling/stack/profile.h"

namespace pmuscope {

// A sample whose stack was copied, and which therefore knows callers that others do not.
struct CopiedSample {
  size_t sample = 0;  // into Profile::samples
  size_t frames_without_copy = 0;
  double uncopied_weight = 0;  // an estimate of like samples that were not copied
};

// Gives each sample that was not copied the callers of copied ones that the same program had at
// the same address, or else in the same function, in their proportions. Every count stays exact.
void share_out_callers(Profile& profile, const std::vector<CopiedSample>& copied);

}  // namespace pmuscope
