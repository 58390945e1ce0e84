#include "events/perf/address_ring.h"

#include <sys/mman.h>

#include <array>
#include <atomic>
#include <cerrno>
#include <cstring>

#include "base/error.h"

namespace pmuscope {

AddressRing::AddressRing(Fd event) : event_(std::move(event)) {
  constexpr size_t kDataBytes = 256 << 10;
  const size_t size = ::getpagesize() + kDataBytes;
  void* start = ::mmap(nullptr, size, PROT_READ | PROT_WRITE, MAP_SHARED, event_.get(), 0);
  if (start == MAP_FAILED) {
    throw system_failure("map a buffer for samples", errno,
                         "raise `ulimit -l` or kernel.perf_event_mlock_kb");
  }
  mapped_ = {static_cast<char*>(start), size};
}

AddressRing::~AddressRing() { ::munmap(mapped_.data(), mapped_.size()); }

uint64_t AddressRing::read(const std::function<void(const Record&)>& take) {
  auto& control = *reinterpret_cast<perf_event_mmap_page*>(mapped_.data());
  const std::span<const char> data = mapped_.subspan(::getpagesize());
  const uint64_t head = std::atomic_ref(control.data_head).load(std::memory_order_acquire);
  // A record may wrap around the end, but none of its words does.
  const auto copy = [&](auto& to, uint64_t from) {
    for (size_t done = 0; done < sizeof(to); done += sizeof(uint64_t))
      std::memcpy(reinterpret_cast<char*>(&to) + done, &data[(from + done) % data.size()],
                  sizeof(uint64_t));
  };
  uint64_t lost = 0;
  perf_event_header header{};
  for (uint64_t tail = control.data_tail; tail < head; tail += header.size) {
    copy(header, tail);
    if (header.type == PERF_RECORD_SAMPLE) {
      Record record{};
      copy(record, tail + sizeof(header));
      take(record);
    } else if (header.type == PERF_RECORD_LOST) {
      std::array<uint64_t, 2> id_and_count{};
      copy(id_and_count, tail + sizeof(header));
      lost += id_and_count[1];
    }
  }
  std::atomic_ref(control.data_tail).store(head, std::memory_order_release);
  return lost;
}

}  // namespace pmuscope
