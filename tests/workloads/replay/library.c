// A shared library with frame pointers, whose tables are in .debug_frame.
#include "workload.h"

FUNCTION in_library(void (*callback)(void)) {
  tick();
  callback();
  without_tables();
}
