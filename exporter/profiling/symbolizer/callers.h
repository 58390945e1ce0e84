#pragma once

#include <cstddef>
#include <vector>

#include "profiling/stack/profile.h"

namespace pmuscope {

// A sample that was unwound from a copy of its stack, and so has callers that other samples lack.
struct CopiedSample {
  size_t sample = 0;           // an index into Profile::samples
  double uncopied_weight = 0;  // an estimate of the similar samples whose stacks were not copied
};

// Copying a stack is costly, so most samples have no copy. This gives them the callers of the
// copied samples of the same program at the same address, or else in the same function, in the
// proportions in which those callers occurred. The count of every innermost frame stays exact.
void infer_callers(Profile& profile, const std::vector<CopiedSample>& copied);

}  // namespace pmuscope
