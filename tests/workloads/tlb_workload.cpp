// A program whose TLB misses, or instructions, are known.

#include <getopt.h>
#include <sched.h>
#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <chrono>
#include <csignal>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <random>
#include <string_view>
#include <thread>
#include <vector>

#include "base/return_instruction.h"

namespace {

constexpr const char* kUsage = R"(usage: tlb_workload data|instruction|loop [OPTION...]
  data             each step loads from a page that is not in the TLB
  instruction      each step calls into such a page
  loop             each step is exactly two instructions
  --count=N        stop after N steps (default: never)
  --rate=N         N steps a second (default: as fast as it can)
  --quiet          the same instructions on 16 adjacent pages, which stay in the TLB;
                   SIGUSR1 ends this and SIGUSR2 starts it
  --quiet-for=N    be quiet for the first N seconds
  --pages=N        N adjacent pages in random order, to overflow a real TLB (default: 64 pages
                   16 GiB apart, which all collide in QEMU's)
  --yield-every=N  give up the CPU after each N steps
  --cpu=N          run on that CPU
  --wait           print "ready" and read a line before the steps; print "done" and read
                   to the end of the input after them
)";

using pmuscope::kReturnInstruction;
using Pages = std::vector<char*>;
using SteadyClock = std::chrono::steady_clock;

struct Options {
  std::string_view kind;
  uint64_t count = UINT64_MAX;
  uint64_t rate = 0;
  uint64_t quiet_seconds = 0;
  uint64_t pages = 0;
  uint64_t yield_every = 0;
  bool wait = false;
};

volatile std::sig_atomic_t quiet = 0;

[[noreturn]] void die(const char* operation) {
  std::perror(operation);
  std::exit(1);
}

[[noreturn]] void show_usage() {
  std::fputs(kUsage, stderr);
  std::exit(2);
}

uint64_t number_argument() {
  char* end = nullptr;
  const uint64_t number = std::strtoull(optarg, &end, 10);
  if (end == optarg || *end != '\0') show_usage();
  return number;
}

void run_on(uint64_t cpu) {
  cpu_set_t cpus{};
  CPU_SET(cpu, &cpus);
  if (::sched_setaffinity(0, sizeof cpus, &cpus) != 0) die("sched_setaffinity");
}

Options parse_options(int argc, char** argv) {
  const std::array<option, 9> known = {{{"count", required_argument, nullptr, 'n'},
                                        {"rate", required_argument, nullptr, 'r'},
                                        {"quiet", no_argument, nullptr, 'q'},
                                        {"quiet-for", required_argument, nullptr, 'f'},
                                        {"pages", required_argument, nullptr, 'p'},
                                        {"yield-every", required_argument, nullptr, 'y'},
                                        {"cpu", required_argument, nullptr, 'c'},
                                        {"wait", no_argument, nullptr, 'w'},
                                        {}}};
  Options options;
  for (int key = 0; (key = ::getopt_long(argc, argv, "", known.data(), nullptr)) != -1;) {
    // clang-format off
    switch (key) {
      case 'n': options.count = number_argument(); break;
      case 'r': options.rate = number_argument(); break;
      case 'q': quiet = 1; break;
      case 'f': options.quiet_seconds = number_argument(); break;
      case 'p': options.pages = number_argument(); break;
      case 'y': options.yield_every = number_argument(); break;
      case 'c': run_on(number_argument()); break;
      case 'w': options.wait = true; break;
      default: show_usage();
    }
    // clang-format on
  }
  if (optind + 1 == argc) options.kind = argv[optind];
  if (options.kind != "data" && options.kind != "instruction" && options.kind != "loop")
    show_usage();
  return options;
}

// Every page is used once here, because a page fault causes TLB misses of its own.
Pages map_pages(size_t count, size_t stride, bool code) {
  const auto page_bytes = static_cast<size_t>(::getpagesize());
  void* region = ::mmap(nullptr, count * stride, PROT_NONE,
                        MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  if (region == MAP_FAILED) die("mmap");
  ::madvise(region, count * stride, MADV_NOHUGEPAGE);
  Pages pages;
  for (size_t i = 0; i < count; ++i) {
    char* page = static_cast<char*>(region) + i * stride;
    const int protection = code ? PROT_READ | PROT_WRITE | PROT_EXEC : PROT_READ;
    if (::mprotect(page, page_bytes, protection) != 0) die("mprotect");
    if (code) {
      std::memcpy(page, &kReturnInstruction, sizeof kReturnInstruction);
      __builtin___clear_cache(page, page + sizeof kReturnInstruction);
    }
    static_cast<void>(*static_cast<volatile char*>(page));
    pages.push_back(page);
  }
  std::shuffle(pages.begin(), pages.end(), std::minstd_rand(1));
  return pages;
}

void say(const char* line) {
  std::puts(line);
  std::fflush(stdout);
}

}  // namespace

// These three have plain names, for tests of profiles to look for.
extern "C" {

[[gnu::noinline]] void load_from_pages(char* const* pages, size_t count, uint64_t first,
                                       uint64_t steps) {
  for (size_t i = first % count; steps > 0; --steps, i = i + 1 == count ? 0 : i + 1) {
    static_cast<void>(*static_cast<volatile char*>(pages[i]));
  }
}

[[gnu::noinline]] void call_into_pages(char* const* pages, size_t count, uint64_t first,
                                       uint64_t steps) {
  for (size_t i = first % count; steps > 0; --steps, i = i + 1 == count ? 0 : i + 1) {
    reinterpret_cast<void (*)()>(pages[i])();
  }
}

[[gnu::noinline]] void count_down(uint64_t steps) {
#if defined(__x86_64__)
  asm volatile("1: dec %0; jnz 1b" : "+r"(steps) : : "cc");
#elif defined(__aarch64__)
  asm volatile("1: subs %0, %0, #1; b.ne 1b" : "+r"(steps) : : "cc");
#else
  asm volatile("1: addi %0, %0, -1; bnez %0, 1b" : "+r"(steps));
#endif
}

}  // extern "C"

int main(int argc, char** argv) {
  std::signal(SIGUSR1, [](int) { quiet = 0; });
  std::signal(SIGUSR2, [](int) { quiet = 1; });
  std::signal(SIGALRM, [](int) { quiet = 0; });
  const Options options = parse_options(argc, argv);
  const bool code = options.kind == "instruction";
  const bool loop = options.kind == "loop";
  const auto page_bytes = static_cast<size_t>(::getpagesize());
  const Pages near = map_pages(16, page_bytes, code);
  const Pages far = loop                ? near
                    : options.pages > 0 ? map_pages(options.pages, page_bytes, code)
                                        : map_pages(64, size_t{16} << 30, code);
  if (options.wait) {
    say("ready");
    for (int c = 0; c != '\n' && c != EOF;) c = std::getchar();
  }
  if (options.quiet_seconds > 0) {
    quiet = 1;
    ::alarm(static_cast<unsigned>(options.quiet_seconds));
  }

  constexpr uint64_t kBatchesPerSecond = 20;
  uint64_t batch = options.rate > 0 ? options.rate / kBatchesPerSecond + 1 : 100'000;
  if (options.yield_every > 0) batch = options.yield_every;
  const SteadyClock::time_point start = SteadyClock::now();
  for (uint64_t done = 0; done < options.count;) {
    const uint64_t steps = std::min(batch, options.count - done);
    const Pages& pages = quiet != 0 ? near : far;
    if (loop) {
      count_down(steps);
    } else {
      (code ? call_into_pages : load_from_pages)(pages.data(), pages.size(), done, steps);
    }
    done += steps;
    if (options.yield_every > 0) ::sched_yield();
    if (options.rate > 0) {
      const double seconds = static_cast<double>(done) / static_cast<double>(options.rate);
      std::this_thread::sleep_until(start + std::chrono::duration<double>(seconds));
    }
  }

  if (options.wait) {
    say("done");
    while (std::getchar() != EOF) {
    }
  }
}
