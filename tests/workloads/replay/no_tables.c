// It has frame pointers and no unwind tables.
#include "workload.h"

static FUNCTION also_without_tables(void) {
  leaf();
  tick();
}

FUNCTION without_tables(void) {
  also_without_tables();
  tick();
}
