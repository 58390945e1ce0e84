#include "profiling/processes/process_runtimes.h"

#include <algorithm>
#include <vector>

#include "base/duration.h"
#include "base/socket.h"
#include "profiling/runtimes/registry.h"

namespace pmuscope {
namespace {

// The pause after a failed try is a quarter of the time since the first, but at most this long.
constexpr uint64_t kLongestAttachPauseNs = 5'000'000'000;
// A runtime that has not started after this long gets a note.
constexpr uint64_t kLongestRuntimeStartNs = 5'000'000'000;
// A walk that has been pushed out of the sampler's table is set again at most this often.
constexpr uint64_t kWalkIntervalNs = 100'000'000;
// A real process has a program and a library of its runtime, and Node maps its builtins twice.
constexpr size_t kMaxRuntimeRegions = 8;

}  // namespace

std::shared_ptr<LoadedRuntime> ProcessRuntimes::search(const AddressSpace& space,
                                                       Process& process) {
  std::vector<Region*> regions;
  // A fork that had ended before /proc was read has only its parent's mappings.
  for (const AddressSpace* each = &space; each && regions.empty(); each = each->parent().get()) {
    each->each_region([&](Region& region) {
      if (kind_of_runtime_in(region.mapping.path)) regions.push_back(&region);
    });
  }
  // The largest mapping of a file is the one that the loader has made.
  std::ranges::stable_sort(regions, std::greater(), [](const Region* region) {
    return region->mapping.end - region->mapping.start;
  });
  regions.resize(std::min(regions.size(), kMaxRuntimeRegions));
  for (Region* region : regions) {
    const RuntimeSupport& kind = *kind_of_runtime_in(region->mapping.path);
    const std::shared_ptr<CodeFile>& file = files_.file_of(process, *region);
    const std::optional<LoadedFile> loaded = load_runtime_file(kind, *file, region->mapping);
    if (!loaded) continue;
    std::shared_ptr<LoadedRuntime>& shared =
        (process.forked_from ? *process.forked_from : process).runtime_of_forks;
    if (kind.serves_forks && shared && shared->file == file && shared->image.bias == loaded->bias)
      return shared;
    auto found = std::make_shared<LoadedRuntime>(LoadedRuntime{kind, file, *loaded});
    if (kind.serves_forks) shared = found;
    return found;
  }
  return nullptr;
}

LoadedRuntime* ProcessRuntimes::find(const AddressSpace& space) {
  Process& process = *space.process;
  if (!process.runtime && process.may_have_runtime) process.runtime = search(space, process);
  process.may_have_runtime = false;
  return process.runtime.get();
}

RemoteMemory ProcessRuntimes::memory_of(Process& process, uint64_t sample_ns) {
  return {[this, &process](auto ranges, bool once) {
            files_.hold_memory(process);
            return files_.read_memory(process, ranges, once);
          },
          process.handle ? process.handle->id() : 0, pages_, sample_ns};
}

Runtime* ProcessRuntimes::attach(Process& process, const RuntimeSample& sample) {
  LoadedRuntime& loaded = *process.runtime;
  const uint64_t now_ns = monotonic_ns();
  if (loaded.runtime || now_ns < loaded.next_try_ns) return loaded.runtime.get();
  const std::string language = loaded.kind.language;
  files_.hold_memory(process);
  if (process.is_memory_denied) {
    loaded.problem = "the memory of " + language + " may not be read";
    loaded.remedy = std::string(kPtraceRemedy) + ", and let AppArmor or SELinux allow ptrace";
  }
  if (!process.memory) return nullptr;
  // A runtime that is starting changes quickly, so its pages must all be from the same moment.
  sample.memory.distrust_before(now_ns);
  try {
    loaded.runtime = loaded.kind.attach(loaded.image, sample);
    loaded.image.exports.clear();
    loaded.problem.clear();
  } catch (const Unsupported& unsupported) {
    loaded.problem = unsupported.release + " is not supported";
    loaded.remedy = std::string("pmuscope reads ") + loaded.kind.supported;
    loaded.next_try_ns = UINT64_MAX;
  } catch (const Unreadable&) {
    if (loaded.first_try_ns == 0) loaded.first_try_ns = now_ns;
    const uint64_t waited_ns = now_ns - loaded.first_try_ns;
    loaded.next_try_ns = now_ns + std::min(waited_ns / 4, kLongestAttachPauseNs);
    if (waited_ns > kLongestRuntimeStartNs) {
      loaded.problem = "this build of " + language + " cannot be read";
      loaded.remedy = std::string("pmuscope reads the usual builds of ") + loaded.kind.supported;
    }
  }
  return loaded.runtime.get();
}

void ProcessRuntimes::update_walk(Process& process, const Sample& sample) {
  if (sample.walked.has_walk || sample.time_ns < process.next_walk_ns) return;
  files_.hold_memory(process);
  if (process.memory) {
    broker_.call(place_of_process(process.identity.pid),
                 {.call = BrokerCall::kSetWalk, .handle = process.memory->id()},
                 bytes_of(process.runtime->runtime->walk()));
  }
  process.next_walk_ns = monotonic_ns() + kWalkIntervalNs;
}

}  // namespace pmuscope
