// Spends three quarters of its CPU time, or of its page faults, in one function and a quarter in
// another.
//
//   hot_workload time MILLISECONDS    of CPU time
//   hot_workload faults PAGES

#include <sys/mman.h>
#include <unistd.h>

#include <cstdlib>
#include <ctime>
#include <string_view>

namespace split {

constexpr long kSteps = 200'000;
constexpr std::clock_t kMillisecond = CLOCKS_PER_SEC / 1000;
constexpr std::clock_t kQuarter = 10 * kMillisecond;

void three_quarters(long steps) {
  for (long i = 0; i < steps; ++i) asm volatile("");
}

void one_quarter(long steps) {
  for (long i = 0; i < steps; ++i) asm volatile("");
}

// A quarter lasts many sampling periods. A shorter round can fall in step with the samples.
void spend_time(long milliseconds) {
  for (std::clock_t now = 0; now < milliseconds * kMillisecond; now = std::clock()) {
    (now / kQuarter % 4 == 3 ? one_quarter : three_quarters)(kSteps);
  }
}

void touch_most(char* page) { *page = 1; }
void touch_rest(char* page) { *page = 1; }

bool cause_faults(long pages) {
  const long page_bytes = ::getpagesize();
  const auto bytes = static_cast<size_t>(pages * page_bytes);
  void* memory = ::mmap(nullptr, bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (memory == MAP_FAILED) return false;
  ::madvise(memory, bytes, MADV_NOHUGEPAGE);
  for (long i = 0; i < pages; ++i) {
    (i % 4 == 0 ? touch_rest : touch_most)(static_cast<char*>(memory) + i * page_bytes);
  }
  return true;
}

}  // namespace split

int main(int argc, char** argv) {
  if (argc != 3) return 2;
  const long amount = std::atol(argv[2]);
  if (std::string_view(argv[1]) == "faults") return split::cause_faults(amount) ? 0 : 1;
  split::spend_time(amount);
}
