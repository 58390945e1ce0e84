// The least that any program on the switch tracepoint costs.

#include "../../bpf/kernel_types.h"

char LICENSE[] SEC("license") = "Dual MIT/GPL";

SEC("tp_btf/sched_switch")
int nothing(void* context) { return 0; }
