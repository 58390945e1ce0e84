#pragma once

#include <vector>

#include "base/fd.h"
#include "profiling/stack/own_code.h"
#include "profiling/symbolizer/service/quarantine.h"

// The two processes that turn the samples of `serve --profile` into stacks with names.
namespace pmuscope {

// The capabilities needed to open other processes' code. Only the broker uses them: neither the
// server nor the symbolizer holds any of them.
std::vector<int> symbolizer_capabilities();

// The main loop of pmuscope-broker, which learns from the ring of notices what has been sampled.
[[noreturn]] void run_continuous_broker(const Fd& notices, const Fd& walks, const Fd& symbolizer);

struct SymbolizerSetup {
  const Fd& ring;
  const Fd& server;
  Fd broker;
  Quarantine& quarantine;
  const OwnRules& own;
};

// The main loop of the symbolizer's process, pmuscope-reader. It reads samples from the ring, and
// sends batches of stacks to the server. It exits when the server or the broker closes its socket.
[[noreturn]] void run_symbolizer(SymbolizerSetup setup);

}  // namespace pmuscope
