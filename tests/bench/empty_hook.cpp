// Keeps an empty program on the switch tracepoint until it is ended.

#include "empty_hook.skel.h"
#include "workloads/known_work.h"

int main() {
  empty_hook_bpf* hook = empty_hook_bpf__open_and_load();
  pmuscope::test::require(hook != nullptr && empty_hook_bpf__attach(hook) == 0, "attach");
  ::dprintf(STDOUT_FILENO, "attached\n");
  ::pause();
}
