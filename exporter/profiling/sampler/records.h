#pragma once

#include <functional>
#include <memory>

#include "base/duration.h"
#include "bpf/profiling/sample_abi.h"
#include "profiling/stack/samples.h"

struct ring_buffer;

// Decodes what the sampling programs write. This works in any process that has a ring's descriptor.
namespace pmuscope {

// The result points into the arguments. `stack` is null if the stack was lost.
Sample sample_of(const pmu_address_key& key, const pmu_address_value& value,
                 const pmu_stack* stack);
SampledProcess process_of(const pmu_sampled_process& process);

// Reads the records of a BPF ring buffer.
class RingReader {
 public:
  using Take = std::function<void(const void* record)>;

  // `ring_fd` must stay open while this object lives. Throws Error.
  RingReader(int ring_fd, Take take);
  RingReader(const RingReader&) = delete;

  int descriptor() const;  // readable when the programs wake user space

  // Passes on the waiting records. Returns false if it stopped early because `longest` had passed.
  bool read(Duration longest = std::chrono::hours(1));

 private:
  static int on_record(void* self, void* record, size_t size);

  Take take_;
  Time deadline_;
  std::unique_ptr<ring_buffer, void (*)(ring_buffer*)> ring_;
};

// Reads the ring of samples. A sample points into the ring, and is valid only during the call.
class SampleRing : public RingReader {
 public:
  SampleRing(int ring_fd, std::function<void(ProfileSample&)> take);
};

}  // namespace pmuscope
