#pragma once

#include <vector>

#include "cli/check/verdicts.h"

namespace pmuscope {

// Replaces top-down's terms with its four shares, in percent. A term that is only a small
// correction varies too much to be judged alone.
std::vector<VerifiedEvent> with_topdown_shares(std::vector<VerifiedEvent> rows);

}  // namespace pmuscope
