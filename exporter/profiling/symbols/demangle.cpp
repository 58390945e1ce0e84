#include "profiling/symbols/demangle.h"

#include <cxxabi.h>
#include <fcntl.h>
#include <sys/time.h>
#include <sys/wait.h>

#include <array>
#include <cerrno>
#include <csignal>
#include <cstdlib>
#include <cstring>
#include <span>

#include "base/fd.h"

// libiberty's. Its header declares a basename() that is at odds with the C library's.
extern "C" char* rust_demangle(const char* mangled, int options);

namespace pmuscope {
namespace {

constexpr size_t kMaxDemangledBytes = 2048;
constexpr suseconds_t kMicrosecondsPerName = 100'000;
constexpr int kMaxSlowNames = 8;
constexpr size_t kMaxKnownBytes = 4 << 20;

bool is_mangled(const std::string& name) {
  return name.starts_with("_Z") || name.starts_with("_R");
}

// Empty if it cannot be demangled.
std::string demangled(std::string name) {
  const std::string suffix = name.ends_with("@plt") ? "@plt" : "";
  name.resize(name.size() - suffix.size());
  // Rust's older mangling is valid C++ too, so it is tried first.
  char* plain = rust_demangle(name.c_str(), 0);
  if (!plain) plain = abi::__cxa_demangle(name.c_str(), nullptr, nullptr, nullptr);
  name = plain ? std::string(plain, strnlen(plain, kMaxDemangledBytes)) + suffix : "";
  std::free(plain);
  return name;
}

[[noreturn]] void write_demangled(std::span<std::string* const> names, const Fd& output) {
  std::signal(SIGPROF, SIG_DFL);
  for (const std::string* name : names) {
    const itimerval limit{.it_value = {.tv_usec = kMicrosecondsPerName}};
    ::setitimer(ITIMER_PROF, &limit, nullptr);
    const std::string answer = demangled(*name);
    if (::write(output.get(), answer.c_str(), answer.size() + 1) < 0) break;
  }
  ::_exit(0);
}

// A mangled name of 200 bytes can stand for terabytes, and the demangler cannot be told to stop.
// So it runs in a child, which a timer ends. Returns how many names it got through.
size_t demangle_in_child(std::span<std::string* const> names) {
  std::array<int, 2> ends{};
  if (::pipe2(ends.data(), O_CLOEXEC) != 0) return names.size();
  const Fd input(ends[0]);
  Fd output(ends[1]);
  const pid_t child = ::fork();
  if (child < 0) return names.size();
  if (child == 0) write_demangled(names, output);
  output = Fd();

  size_t done = 0;
  std::string answer;
  std::array<char, 8192> buffer;
  for (ssize_t size = 0;
       (size = TEMP_FAILURE_RETRY(::read(input.get(), buffer.data(), buffer.size()))) > 0;) {
    for (const char c : std::span(buffer.data(), static_cast<size_t>(size))) {
      if (c != '\0') {
        answer += c;
        continue;
      }
      if (!answer.empty()) *names[done] = std::exchange(answer, {});
      ++done;
    }
  }
  TEMP_FAILURE_RETRY(::waitpid(child, nullptr, 0));
  return done;
}

}  // namespace

void demangle(std::vector<std::string>& names) {
  std::vector<std::string*> mangled;
  for (std::string& name : names) {
    if (is_mangled(name)) mangled.push_back(&name);
  }
  size_t next = 0;
  for (int slow = 0; next < mangled.size() && slow < kMaxSlowNames; ++slow) {
    next += demangle_in_child(std::span(mangled).subspan(next)) + 1;
  }
}

void Demangler::demangle(std::vector<std::string>& names) {
  if (bytes_ > kMaxKnownBytes) *this = {};
  std::vector<std::string> fresh;
  for (const std::string& name : names) {
    if (is_mangled(name) && !known_.contains(name)) fresh.push_back(name);
  }
  std::vector<std::string> plain = fresh;
  pmuscope::demangle(plain);
  for (size_t i = 0; i < fresh.size(); ++i) {
    bytes_ += 2 * sizeof(std::string) + fresh[i].size() + plain[i].size();
    known_.emplace(std::move(fresh[i]), std::move(plain[i]));
  }
  for (std::string& name : names) {
    if (is_mangled(name)) name = known_.at(name);
  }
}

}  // namespace pmuscope
