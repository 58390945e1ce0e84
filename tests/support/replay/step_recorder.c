// step_recorder PROGRAM: runs a program of one thread an instruction at a time, from its entry, and
// prints a sample of each. tests/unit/profiling/replay/recordings/README.md has the format. It
// needs root.
//
// Each stop is a context switch, at which a perf event has the kernel walk the frame pointers. The
// true callers come from watching calls and returns, and so do not depend on any unwinder.
#define _GNU_SOURCE
#include <elf.h>
#include <err.h>
#include <fcntl.h>
#include <linux/perf_event.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/personality.h>
#include <sys/ptrace.h>
#include <sys/syscall.h>
#include <sys/uio.h>
#include <sys/wait.h>
#include <unistd.h>

// Places in struct pt_regs. They are not taken from the product, whose own are under test.
#if defined(__x86_64__)
#define ARCHITECTURE "x86_64"
#define TRAP "\xcc"
enum { kWords = 21, kPc = 16, kSp = 19 };
#elif defined(__aarch64__)
#define ARCHITECTURE "arm64"
#define TRAP "\x00\x00\x20\xd4"
enum { kWords = 33, kPc = 32, kSp = 31, kLink = 30 };
#else
#define ARCHITECTURE "riscv64"
#define TRAP "\x02\x90"
enum { kWords = 32, kPc = 0, kSp = 2, kLink = 1 };
#endif

enum {
  kTrapBytes = sizeof(TRAP) - 1,
  kPage = 4096,
  kCopyPages = 9,  // as in bpf/profiling/sample_abi.h
  kRedZone = 128,
  kStackBytes = 96 << 10,
  kRingBytes = 16 * kPage,
  kMaxFrames = 127,
  kMaxMappings = 16,
};

struct List {
  size_t size;
  uint64_t values[kMaxFrames];
};

struct State {
  uint64_t registers[kWords];
  struct List copy, walk, callers;
};

static pid_t child;
static int memory;
static struct perf_event_mmap_page* ring;
static uint64_t stack_top;
static struct Code {
  uint64_t start, end;
  unsigned char* bytes;
} code[kMaxMappings];
static size_t mappings;

static void check(bool ok, const char* what) {
  if (!ok) err(1, "cannot %s", what);
}

static void peek(uint64_t address, void* to, size_t size) {
  check(pread(memory, to, size, address) == (ssize_t)size, "read the program's memory");
}

static void poke(uint64_t address, const void* from, size_t size) {
  check(pwrite(memory, from, size, address) == (ssize_t)size, "write the program's memory");
}

static const char* proc_path(const char* name) {
  static char path[64];
  snprintf(path, sizeof(path), "/proc/%d/%s", child, name);
  return path;
}

static void transfer_registers(int request, uint64_t* registers) {
  struct iovec all = {registers, kWords * sizeof(uint64_t)};
  check(ptrace(request, child, NT_PRSTATUS, &all) == 0, "reach the registers");
}

// Returns false once the program has ended.
static bool wait_for_trap(void) {
  int status = 0;
  check(waitpid(child, &status, 0) == child, "wait");
  if (WIFSTOPPED(status) && WSTOPSIG(status) == SIGTRAP) return true;
  if (status != 0) errx(1, "the program has the status %#x", status);
  return false;
}

static bool resume(int request) {
  check(ptrace(request, child, 0, 0) == 0, "resume the program");
  return wait_for_trap();
}

static void start(char** command) {
  check((child = fork()) >= 0, "fork");
  if (child == 0) {
    personality(ADDR_NO_RANDOMIZE);
    ptrace(PTRACE_TRACEME, 0, 0, 0);
    execve(command[0], command, (char*[]){NULL});
    err(1, "cannot run %s", command[0]);
  }
  wait_for_trap();
  ptrace(PTRACE_SETOPTIONS, child, 0, PTRACE_O_EXITKILL);
  check((memory = open(proc_path("mem"), O_RDWR)) >= 0, "open the program's memory");
}

static void run_to_entry(uint64_t* registers) {
  FILE* file = fopen(proc_path("auxv"), "r");
  Elf64_auxv_t entry = {};
  while (entry.a_type != AT_ENTRY)
    check(file && fread(&entry, sizeof(entry), 1, file), "read auxv");
  char first[kTrapBytes];
  peek(entry.a_un.a_val, first, kTrapBytes);
  poke(entry.a_un.a_val, TRAP, kTrapBytes);
  resume(PTRACE_CONT);
  poke(entry.a_un.a_val, first, kTrapBytes);
  transfer_registers(PTRACE_GETREGSET, registers);
  registers[kPc] = entry.a_un.a_val;
  transfer_registers(PTRACE_SETREGSET, registers);
  // What the loader left on the stack would only make the recording larger.
  static const char zeros[kStackBytes];
  stack_top = registers[kSp] + sizeof(uint64_t);
  poke(stack_top - kStackBytes, zeros, kStackBytes - sizeof(uint64_t));
}

// Those of the files in the program's own folder, which leaves out the loader and the vDSO.
static void print_mappings(const char* program) {
  const size_t folder = strrchr(program, '/') + 1 - program;
  FILE* file = fopen(proc_path("maps"), "r");
  for (char line[512]; file && mappings < kMaxMappings && fgets(line, sizeof(line), file);) {
    struct Code* each = &code[mappings];
    uint64_t offset = 0;
    char path[sizeof(line)];
    const char* format = "%lx-%lx r-xp %lx %*s %*s %s";
    if (sscanf(line, format, &each->start, &each->end, &offset, path) != 4) continue;
    if (strncmp(path, program, folder) != 0) continue;
    printf("map %lx %lx %lx %s\n", each->start, each->end, offset, path + folder);
    ++mappings;
  }
}

#if defined(__riscv)
// Linux cannot step here, so all code is made of traps but for the one instruction to run.
static uint64_t instruction_bytes;

static void prepare_steps(void) {
  for (struct Code* each = code; each < code + mappings; ++each) {
    const size_t size = each->end - each->start;
    each->bytes = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    peek(each->start, each->bytes, size);
    for (uint64_t at = each->start; at < each->end; at += kTrapBytes) poke(at, TRAP, kTrapBytes);
  }
}

static bool step(uint64_t pc) {
  const struct Code* each = code;
  while (pc < each->start || pc >= each->end) ++each;
  const unsigned char* instruction = each->bytes + (pc - each->start);
  instruction_bytes = (*instruction & 3) == 3 ? 4 : 2;
  poke(pc, instruction, instruction_bytes);
  if (!resume(PTRACE_CONT)) return false;
  poke(pc, TRAP TRAP, instruction_bytes);
  return true;
}
#else
static const uint64_t instruction_bytes = 4;  // on arm64

static void prepare_steps(void) {}
static bool step(uint64_t pc) { return resume(PTRACE_SINGLESTEP); }
#endif

// The return address if the last instruction was a call, and else 0.
static uint64_t call_made(const uint64_t* before, const uint64_t* now) {
#if defined(__x86_64__)
  enum { kLongestInstruction = 15 };
  uint64_t pushed = 0;
  if (now[kSp] == before[kSp] - sizeof(pushed)) peek(now[kSp], &pushed, sizeof(pushed));
  return pushed > before[kPc] && pushed <= before[kPc] + kLongestInstruction ? pushed : 0;
#else
  const uint64_t next = before[kPc] + instruction_bytes;
  return now[kLink] == next && now[kPc] != next ? next : 0;
#endif
}

static void follow_calls(const uint64_t* before, struct State* now) {
  static uint64_t stack_pointers[kMaxFrames];  // at each call, outermost first
  struct List* callers = &now->callers;
  const uint64_t return_address = call_made(before, now->registers);
  if (return_address != 0) {
    if (callers->size == kMaxFrames) errx(1, "the stack is too deep");
    memmove(callers->values + 1, callers->values, callers->size * sizeof(uint64_t));
    callers->values[0] = return_address;
    stack_pointers[callers->size++] = before[kSp];
  } else if (callers->size > 0 && now->registers[kPc] == callers->values[0] &&
             now->registers[kSp] == stack_pointers[callers->size - 1]) {
    memmove(callers->values, callers->values + 1, --callers->size * sizeof(uint64_t));
  }
}

static void open_ring(void) {
  struct perf_event_attr event = {.type = PERF_TYPE_SOFTWARE,
                                  .size = sizeof(event),
                                  .config = PERF_COUNT_SW_CONTEXT_SWITCHES,
                                  .sample_period = 1,
                                  .sample_type = PERF_SAMPLE_CALLCHAIN,
                                  .exclude_callchain_kernel = 1};
  const int descriptor = syscall(SYS_perf_event_open, &event, child, -1, -1, 0);
  check(descriptor >= 0, "sample context switches");
  ring = mmap(NULL, getpagesize() + kRingBytes, PROT_READ | PROT_WRITE, MAP_SHARED, descriptor, 0);
  check(ring != MAP_FAILED, "map the samples");
}

static uint64_t ring_word(uint64_t position) {
  return *(uint64_t*)((char*)ring + ring->data_offset + position % kRingBytes);
}

// From the last switch. A sample is a header, a count, PERF_CONTEXT_USER, the pc and its callers.
static void read_walk(struct State* state) {
  const uint64_t head = __atomic_load_n(&ring->data_head, __ATOMIC_ACQUIRE);
  uint64_t last = head;
  for (uint64_t at = ring->data_tail; at < head; at += ring_word(at) >> 48) {
    if ((uint32_t)ring_word(at) == PERF_RECORD_SAMPLE) last = at;
  }
  if (last == head || ring_word(last + 24) != state->registers[kPc]) errx(1, "a sample is missing");
  state->walk.size = ring_word(last + 8) - 2;
  for (size_t i = 0; i < state->walk.size; ++i)
    state->walk.values[i] = ring_word(last + 32 + 8 * i);
  __atomic_store_n(&ring->data_tail, head, __ATOMIC_RELEASE);
}

// Copies what bpf/profiling/stack_copy.bpf.h would, and prints the words that have changed.
static void print_stack(struct State* state) {
  static uint64_t printed[kStackBytes / 8];
  static uint64_t words[kCopyPages * kPage / 8];
  const uint64_t first = state->registers[kSp] - kRedZone;
  const uint64_t limit = first - first % kPage + sizeof(words);
  const uint64_t end = limit < stack_top ? limit : stack_top;
  if (stack_top - first > kStackBytes) errx(1, "the stack is too large");
  state->copy = (struct List){2, {first, end}};
  peek(first, words, end - first);
  for (uint64_t at = first; at < end; at += 8) {
    uint64_t* known = &printed[(stack_top - at) / 8 - 1];
    if (*known != words[(at - first) / 8]) printf(" %lx=%lx", at, words[(at - first) / 8]);
    *known = words[(at - first) / 8];
  }
}

static void print_list(const char* name, const struct List* before, const struct List* now) {
  if (before->size == now->size && memcmp(before->values, now->values, now->size * 8) == 0) return;
  printf(" %s=", name);
  for (size_t i = 0; i < now->size; ++i) printf(i == 0 ? "%lx" : ",%lx", now->values[i]);
}

static void print_sample(struct State* now) {
  static struct State printed;
  printf("sample");
  for (int i = 0; i < kWords; ++i) {
    if (now->registers[i] != printed.registers[i]) printf(" r%d=%lx", i, now->registers[i]);
  }
  print_stack(now);
  print_list("copy", &printed.copy, &now->copy);
  print_list("walk", &printed.walk, &now->walk);
  print_list("callers", &printed.callers, &now->callers);
  printf("\n");
  printed = *now;
}

int main(int count, char** arguments) {
  if (count < 2 || arguments[1][0] != '/') errx(2, "usage: step_recorder /PROGRAM [ARGUMENT...]");
  struct State now = {};
  start(arguments + 1);
  run_to_entry(now.registers);
  puts("architecture " ARCHITECTURE);
  print_mappings(arguments[1]);
  prepare_steps();
  open_ring();
  while (step(now.registers[kPc])) {
    const struct State before = now;
    transfer_registers(PTRACE_GETREGSET, now.registers);
    follow_calls(before.registers, &now);
    read_walk(&now);
    print_sample(&now);
  }
  return 0;
}
