// It has .eh_frame, and frame pointers only where an array's size varies.
#include "workload.h"

FUNCTION leaf(void) {
  tick();  // with the return address still in its register, where there is one
}

INLINED inner_inlined(void) {
  tick();
  leaf();
}

INLINED outer_inlined(void) {
  inner_inlined();  // two levels deep
}

FUNCTION inlining(void) {
  for (int i = 0; i < 3; ++i) {
    outer_inlined();
  }
}

FUNCTION recursive(int depth) {
  tick();
  if (depth > 0) {
    recursive(depth - 1);
  }
}

// Too large for the constant of one instruction on arm64 and riscv64.
FUNCTION large_frame(void) {
  char array[20000];
  KEEP(array);
  leaf();
}

FUNCTION variable_frame(int bytes) {
  char array[bytes];
  KEEP(array);
  leaf();
}

FUNCTION two_variable_frames(int bytes) {
  char array[bytes];
  KEEP(array);
  variable_frame(32);
}

// Its callers are beyond the copy of the stack, so only the kernel's walk can find them.
FUNCTION beyond_the_copy(int bytes) {
  char array[bytes];
  KEEP(array);
  leaf();
  two_variable_frames(32);
}

FUNCTION callback(void) {
  tick();  // called from the library
}

FUNCTION run(int bytes) {
  char array[bytes];
  KEEP(array);
  inlining();
  recursive(2);
  large_frame();
  variable_frame(100);
  beyond_the_copy(50000);
  in_library(callback);
  each_register();
}
