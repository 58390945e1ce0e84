#include "profiling/sampler/profile_ring.h"

#include <cerrno>

#include "base/error.h"
#include "counting/kernel/stack_copies.h"

namespace pmuscope {

ProfileRing::ProfileRing(Fd ring, Take take)
    : fd_(std::move(ring)),
      take_(std::move(take)),
      ring_(ring_buffer__new(fd_.get(), on_sample, this, nullptr), ring_buffer__free) {
  if (!ring_) throw system_failure("map the ring of samples", errno);
}

int ProfileRing::descriptor() const { return ring_buffer__epoll_fd(ring_.get()); }

void ProfileRing::read(Duration longest) {
  until_ = Clock::now() + longest;
  ring_buffer__consume(ring_.get());
}

int ProfileRing::on_sample(void* self, void* data, size_t size) {
  ProfileRing& ring = *static_cast<ProfileRing*>(self);
  const auto& record = *static_cast<const pmu_profile_sample*>(data);
  if (size != sizeof(record) || record.copy.stack.depth - 1 >= PMU_MAX_FRAMES) return 0;
  const StackCopy copy = stack_copy_of(record.copy);
  ProfileSample taken{sample_of(record.copy.key, record.copy.value, &record.copy.stack),
                      process_of(record.process),
                      record.cgroup_id,
                      record.event,
                      record.copy.key.image_id,
                      record.code_pages};
  taken.sample.tid = taken.sample.pid;
  taken.sample.thread = {};
  taken.sample.time_ns = taken.process.time_ns;
  taken.sample.copy = record.has_registers != 0 ? &copy : nullptr;
  taken.process.stack_start = record.stack_start;
  ring.take_(taken);
  return Clock::now() > ring.until_ ? -EAGAIN : 0;
}

}  // namespace pmuscope
