#include "profiling/symbolizer/live_code.h"

namespace pmuscope {
namespace {

constexpr size_t kOwnDescriptors = 64;
constexpr size_t kMaxTableBytes = 24 << 20;
// A library that is replaced by one of the same size goes unnoticed for this long.
constexpr Duration kLookLife = std::chrono::seconds(10);
constexpr Duration kProcessLife = std::chrono::minutes(1);
// A process whose code keeps changing is looked at for one part of the time in this many. That
// holds only after its first looks, which may come while it is still loading its libraries.
constexpr int kLookSpacing = 200;
constexpr uint64_t kUnspacedLooks = 8;

}  // namespace

LiveCode::LiveCode(const Clocks& clocks)
    : clocks_(clocks), files_(kOwnDescriptors, /*holds_mounts=*/false), tables_(kMaxTableBytes) {}

void LiveCode::look_at(ProfileSample& taken) {
  // CPUs take their places in the ring a moment after they read the time.
  latest_ns_ = std::max(latest_ns_ + 1, taken.sample.time_ns);
  taken.sample.time_ns = taken.process.time_ns = latest_ns_;
  const uint32_t pid = taken.sample.pid;
  if (pid == 0 || taken.sample.user_frames.empty()) return;

  Look& look = looks_[pid];
  const Time now = clocks_.now();
  if (look.image_id != taken.image_id || !files_.spaces().find(pid, latest_ns_)) {
    files_.add_changes({{.kind = MemoryChange::Kind::kExec, .time_ns = latest_ns_, .pid = pid}});
    look.number = 0;
  } else if (now < look.next_allowed ||
             (look.code_pages == taken.code_pages && now < look.made_at + kLookLife)) {
    return;
  }
  // The parent matters only for the JIT code that a fork has kept.
  if (!taken.process.runs_parents_code) taken.process.parent = {};
  const double began = clocks_.cpu_seconds();
  files_.add_process(taken.process);
  files_.add_changes({});
  const int spacing = look.number < kUnspacedLooks ? 0 : kLookSpacing;
  look = {taken.image_id, taken.code_pages, look.number + 1, now,
          now + spacing * from_seconds(clocks_.cpu_seconds() - began)};
}

void LiveCode::tidy() {
  const Time now = clocks_.now();
  files_.forget_before(monotonic_ns() - Duration(std::chrono::seconds(2)).count());
  tables_.forget_unused();
  std::erase_if(looks_,
                [&](const auto& entry) { return now > entry.second.made_at + kProcessLife; });
}

}  // namespace pmuscope
