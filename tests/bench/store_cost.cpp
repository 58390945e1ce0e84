// Measures the store of `serve --profile --profile.directory` with its default flags, for nodes
// whose CPUs are all busy with a large program. The stacks are made up: random walks through a call
// graph of 20,000 functions, so that nearly every sample has a stack of its own.
//
// Some minutes of samples go through the real store. The last minute's file is then written again
// for each minute of a day, and a new store answers from those files.
//
//   store_cost [DIRECTORY]   the files go into a new folder there, by default in /var/tmp

#include <fmt/core.h>

#include <algorithm>
#include <cstdlib>
#include <filesystem>
#include <random>

#include "profiling/store/answers.h"
#include "profiling/store/block_format.h"
#include "profiling/store/stack_store.h"

namespace pmuscope {
namespace {

constexpr uint32_t kStart = 1'800'000'000;  // a whole minute
constexpr uint32_t kSampledSeconds = 180;
constexpr uint32_t kBatchSeconds = 10;
constexpr uint32_t kDaySeconds = 24 * 3600;
constexpr uint32_t kRate = 49;
constexpr uint32_t kCpusOfACgroup = 2;
constexpr uint32_t kFunctions = 20'000;
constexpr Duration kRetention = std::chrono::hours(24);
constexpr size_t kMemoryBytes = 32 << 20;
constexpr size_t kDiskBytes = 512 << 20;

class MadeUpProgram {
 public:
  MadeUpProgram() {
    std::vector<std::string> words(400);
    for (std::string& word : words) {
      word.resize(4 + random_() % 6);
      for (char& letter : word) letter = static_cast<char>('a' + random_() % 26);
    }
    const auto word = [&] { return words[random_() % words.size()]; };
    for (uint32_t i = 0; i < kFunctions; ++i)
      names_.push_back(fmt::format("app::{}_{}::{}_{}", word(), word(), word(), word()));
  }

  // Each function calls its first callee most often, and a stack has 15 to 45 frames.
  Profile batch(uint32_t first_second, uint32_t samples) {
    Profile batch;
    FunctionAdder adder(batch);
    std::vector<uint32_t> locations(kFunctions, UINT32_MAX);
    std::geometric_distribution<uint32_t> callee(0.85);
    for (uint32_t i = 0; i < samples; ++i) {
      StackSample stack{.comm = "app",
                        .count = 1,
                        .weight = 1'000'000'000 / kRate,
                        .slot = {0, first_second + i * kBatchSeconds / samples}};
      uint32_t function = 0;
      for (uint64_t depth = 15 + random_() % 31; depth > 0; --depth) {
        if (locations[function] == UINT32_MAX)
          locations[function] =
              adder.add({names_[function], "app", FrameKind::kNative, Ownership::kOwn});
        stack.frames.push_back(locations[function]);
        function = (function * 7919 + callee(random_) * 104'729 + 1) % kFunctions;
      }
      std::ranges::reverse(stack.frames);
      batch.samples.push_back(std::move(stack));
    }
    return batch;
  }

 private:
  std::mt19937_64 random_;
  std::vector<std::string> names_;
};

double cpu_seconds_of(const auto& work) {
  const double began = own_cpu_seconds();
  work();
  return own_cpu_seconds() - began;
}

StackStore::Options options_with(StackDirectory& directory) {
  return {{"cpu_seconds"}, kRetention, kMemoryBytes, 0, &directory};
}

// Returns the file of the last minute.
StackBlock sample_minutes(const std::string& path, uint32_t cpus) {
  StackDirectory directory(path, kDiskBytes, kRetention);
  StackStore store(options_with(directory), kStart);
  MadeUpProgram program;
  double spent = 0;
  size_t peak = 0;
  for (uint32_t second = kStart; second < kStart + kSampledSeconds; second += kBatchSeconds) {
    const uint32_t now = second + kBatchSeconds;
    for (uint32_t cgroup = 0; cgroup < cpus / kCpusOfACgroup; ++cgroup) {
      const Profile batch = program.batch(second, kRate * kCpusOfACgroup * kBatchSeconds);
      spent += cpu_seconds_of([&] { store.add({fmt::format("/app{}", cgroup)}, batch, now); });
      peak = std::max(peak, store.bytes());
    }
    spent += cpu_seconds_of([&] {
      store.step(now);
      directory.write_queued(now);
    });
  }
  fmt::print("{} CPUs\n  CPU time for each sample: {:.1f} us\n", cpus,
             1e6 * spent / (kRate * cpus * kSampledSeconds));
  fmt::print("  most memory in {} s: {:.1f} MiB\n", kSampledSeconds,
             static_cast<double>(peak) / (1 << 20));
  return decode_block(directory.read(directory.names().back()).value_or(""));
}

void fill_a_day(const std::string& path, StackBlock block) {
  StackDirectory directory(path, kDiskBytes, kRetention);
  while (block.ended < kStart + kDaySeconds) {
    block.name.began += 60;
    block.ended += 60;
    for (Chunk& chunk : block.chunks) {
      chunk.first_second += 60;
      chunk.last_second += 60;
      for (StackEntry& entry : chunk.entries) entry.unix_second += 60;
    }
    const auto encoded = std::make_shared<const std::string>(encode_block(block));
    directory.queue(block.name, encoded);
    directory.write_queued(static_cast<double>(block.ended));
  }
  fmt::print("  a day on disk: {} MiB in {} files\n", directory.health().bytes >> 20,
             directory.names().size());
}

void answer_an_hour(const std::string& path, uint32_t cpus) {
  StackDirectory directory(path, kDiskBytes, kRetention);
  const StackStore store(options_with(directory), kStart + kDaySeconds);
  const StackSelection hour{.from = kStart + 12 * 3600, .to = kStart + 13 * 3600};
  const Time began = Clock::now();
  QueryResult result{{.event = {.is_time = true}, .selection = hour}, store.select(hour)};
  const auto weight = static_cast<double>(result.found.profile.total().weight);
  const size_t bytes = result_to_flame_graph(std::move(result)).size();
  fmt::print("  the node's flame graph of an hour: {:.2f} s, {} KiB, {:.2f}% of its CPU time\n",
             to_seconds(Clock::now() - began), bytes >> 10, 100 * weight / (3600e9 * cpus));
}

}  // namespace
}  // namespace pmuscope

int main(int argc, char** argv) {
  using namespace pmuscope;
  for (const uint32_t cpus : {2, 128}) {
    std::string path = std::string(argc > 1 ? argv[1] : "/var/tmp") + "/pmuscope-store-XXXXXX";
    if (::mkdtemp(path.data()) == nullptr) {
      std::perror(path.c_str());
      return 1;
    }
    fill_a_day(path, sample_minutes(path, cpus));
    answer_an_hour(path, cpus);
    std::filesystem::remove_all(path);
  }
}
