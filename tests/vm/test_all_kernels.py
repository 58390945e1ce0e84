"""The kernel suite on the oldest and the current kernels, and with cgroup v1.

These take longest, and by the file's name they start first.
"""

import os
import re

import pytest

from support.guests.guest import X86_5_10, X86_6_1, X86_6_12, Guest

PROGRAMS = ["pmuscope", "workload", "pingpong", "kernel_tests"]

# The host runs every test, and a guest those whose result turns on the kernel's version. The
# oldest has the strictest verifier, and the others differ in the fields that are read.
FIELDS = "ThreadCounts.*:*InAStorm.*:*Sleeping*:Counting.TheLargest*:Programs.AShell*"
OLDEST = ":".join(
    [
        f"{FIELDS}:Counting.*:Waits.*:*Crowds.*:Programs.*:Stopping.*:WithheldSwitches.*",
        "Attribution.*Task*:Attribution.*Threads*:Attribution.Work*:Attribution.*Path*",
        "Attribution.Full*:Budget.AStorm*:Budget.Sampling*:Budget.ACounter*:Budget.TheHooks*",
        "Tenants.*Fill*:Tenants.AProcess*:Survival.OnlyTheCapabilities*",
    ]
)
ON_V1 = "Attribution.*Task*:Attribution.*Cgroup*:Attribution.OnV1*:Attribution.Memory*:SeriesLife.*"
# The last figure is how many must pass. One of FIELDS skips, since a guest has no disk.
KERNELS = {
    "5.10": (X86_5_10, "v2", OLDEST, 50),
    "6.12": (X86_6_12, "v2", f"{FIELDS}:Waits.*:*Crowds.*:Budget.AStorm*:Counting.Shoot*", 24),
    "6.1": (X86_6_1, "v2", FIELDS, 14),
    "5.10-v1": (X86_5_10, "v1", f"{ON_V1}:*Sleeping*:Counting.CpuTime*", 15),
}


@pytest.mark.parametrize("kernel", KERNELS)
def test_the_kernel_tests_pass(kernel):
    machine, cgroups, tests, least = KERNELS[kernel]
    if os.environ.get("PMUSCOPE_ALL_IN_GUESTS") and cgroups == "v2":
        tests = "*"
    script = f"PMUSCOPE_GUEST=1 kernel_tests --gtest_brief=1 --gtest_filter='{tests}'"
    output = Guest(machine, PROGRAMS, cgroups=cgroups).check(script, timeout=1500)
    assert int(re.search(r"PASSED  \] (\d+) tests", output)[1]) >= least
