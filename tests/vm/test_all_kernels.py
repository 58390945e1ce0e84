"""The kernel suite on the oldest and the current kernels, and with cgroup v1.

These take longest, and by the file's name they start first.
"""

import re

import pytest

from support.guests.guest import X86_5_10, X86_6_1, X86_6_12, Guest

PROGRAMS = ["pmuscope", "workload", "pingpong", "kernel_tests"]

# The oldest kernel runs every test. The newest leaves out the slowest that do not depend on it,
# and the one between them runs those that read the kernel's own counts and names.
SLOWEST = "Budget.NodeTotals*:Budget.TheHooks*:Tenants.*:*RenameFlood*:Signals/*:Survival.*"
KERNELS = {
    "5.10": (X86_5_10, "v2", "*", 75),
    "6.12": (X86_6_12, "v2", f"-{SLOWEST}", 60),
    "6.1": (X86_6_1, "v2", "Counting.*:ThreadCounts.*:*InAStorm.*:*Sleeping*:Programs.*", 22),
    "5.10-v1": (X86_5_10, "v1", "Attribution.*:Counting.*:SeriesLife.*:*Threads*", 30),
}


@pytest.mark.parametrize("kernel", KERNELS)
def test_the_kernel_tests_pass(kernel):
    machine, cgroups, tests, least = KERNELS[kernel]
    script = f"PMUSCOPE_GUEST=1 kernel_tests --gtest_brief=1 --gtest_filter='{tests}'"
    output = Guest(machine, PROGRAMS, cgroups=cgroups).check(script, timeout=1500)
    assert int(re.search(r"PASSED  \] (\d+) tests", output)[1]) >= least
