#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <vector>

#include "profiling/runtimes/v8/v8_heap.h"
#include "profiling/runtimes/watched.h"

namespace pmuscope {

// Finds what V8's optimizing compilers have made of a function, and so what they have inlined in
// it.
class OptimizedCode {
 public:
  explicit OptimizedCode(V8Heap& heap) : heap_(heap) {}

  // The functions at an address in JIT code, innermost first. Empty if the code is not optimized,
  // or cannot be read. `function` is that of the frame, if it is known.
  std::vector<ScriptFrame> calls_at(uint64_t address, const SharedFunction& function,
                                    const RuntimeSample& sample);

  // Whether the address may be in the same code range as the code that was read last.
  bool is_near_known_code(uint64_t address) const;

 private:
  struct Code : Watched {
    uint64_t object = 0;
    uint64_t start = 0;
    uint64_t end = 0;
    bool is_optimized = false;
    SharedFunction function;  // of a frame that the code was known to run in
    std::vector<std::pair<uint32_t, uint64_t>> positions;  // by offset in the code
    std::map<uint64_t, std::vector<ScriptFrame>> calls;    // by position
  };

  std::shared_ptr<Code> known_code_at(uint64_t address);
  uint64_t find_instruction_stream(uint64_t address, RemoteMemory& memory);
  std::shared_ptr<Code> read_code(uint64_t address, RemoteMemory& memory);
  std::vector<ScriptFrame> read_calls(const Code& code, uint64_t position,
                                      const RuntimeSample& sample);

  V8Heap& heap_;
  uint64_t stream_map_ = 0;  // the first word of every InstructionStream, once it is known
  uint64_t latest_start_ = 0;
  NameCache<Code> codes_;  // by start
};

}  // namespace pmuscope
