// A program without a C library, whose every instruction is sampled for the replay tests. It has
// one function for each kind of frame. Any change here needs new recordings, as lines are checked.
#pragma once

#define FUNCTION __attribute__((noipa)) void
#define INLINED static inline __attribute__((always_inline)) void

// One instruction, so the source fixes how many samples it gets under each stack.
INLINED tick(void) {
  __asm__ volatile("nop");  // its own line
}

// Keeps an array in its frame.
#define KEEP(array) __asm__ volatile("" : : "r"(array) : "memory")

void leaf(void);
void each_register(void);
void in_library(void (*callback)(void));
void without_tables(void);
