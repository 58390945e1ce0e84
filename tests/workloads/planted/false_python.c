// A program that claims to be CPython 3.11, or the release in VERSION, and whose memory is hostile.
// It takes the lines of the other planted programs. Any other line names a kind of damage.
#include <pthread.h>
#include <stdint.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#ifndef VERSION
#define VERSION 0x030b00f0
#endif

// Each object is an array of words, at the offsets of CPython 3.11.
const unsigned long Py_Version = VERSION;
uint64_t _PyRuntime[8];  // NOLINT: this is CPython's name
static uint64_t interpreter[4], thread[20], cframe[4], frame[10], code[24], type[4], name[1024];

void Py_Initialize(void) {
  _PyRuntime[5] = (uint64_t)interpreter;
  interpreter[2] = (uint64_t)thread;
  thread[1] = 0;
  thread[7] = (uint64_t)cframe;
  thread[19] = (uint64_t)pthread_self();
  cframe[1] = (uint64_t)frame;
  frame[4] = (uint64_t)code;
  frame[6] = 0;
  code[1] = (uint64_t)type;
  code[14] = code[15] = code[16] = code[17] = (uint64_t)name;
  type[3] = (uint64_t) "code";
  name[2] = 4;
  name[4] = 0x64;  // compact ASCII
  memset(&name[6], 'x', sizeof(name) - 6 * sizeof(name[0]));
}

static void damage(const char* kind) {
  if (strstr(kind, "frame cycle")) frame[6] = (uint64_t)frame;
  if (strstr(kind, "thread cycle")) thread[1] = (uint64_t)thread, thread[19] = 0;
  if (strstr(kind, "wild frame")) cframe[1] = 0xffffffff81000000;
  if (strstr(kind, "wild code")) frame[4] = 0x7000dead0000;
  if (strstr(kind, "endless name")) name[2] = UINT64_MAX;
  if (strstr(kind, "escape")) memcpy(&name[6], "\033[2J", 4), name[3]++;
}

__attribute__((noinline)) void touch(int count) {
  static char* page;
  if (!page) page = mmap(NULL, 1 << 26, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANON, -1, 0);
  usleep(count > 1 ? 400000 : 2000);
  for (; count > 0; count--, page += 4096) *page = 1;
}

int main(void) {
  Py_Initialize();
  setvbuf(stdout, NULL, _IONBF, 0);
  puts("ready");
  for (char line[64]; fgets(line, sizeof(line), stdin); puts("done")) {
    while (strstr(line, "compute")) Py_Initialize();
    damage(line);
    touch(strstr(line, "warm") ? 1 : 20);
  }
}
