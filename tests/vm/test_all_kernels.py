"""The kernel and accuracy tests on the oldest and the current kernels, and with cgroup v1.

These take longest, and by the file's name they start first.
"""

import os

import pytest

from support.guests.googletest import AT_BOOT, Selection
from support.guests.guest import X86_5_10, X86_6_1, X86_6_12, Guest

# The host runs every test, and a guest those whose result turns on the kernel's version. The
# oldest has the strictest verifier, and the others differ in the fields that are read.
FIELDS = ["ThreadCounts.*", "*InAStorm.*", "*SleepingThreads.*"]
LOADING = ["Counting.TheLargest*", "Programs.AShell*"]
OLDEST = [
    *FIELDS,
    *("Counting.*", "Waits.*", "Budget.*", "*Stopping.*", "Tenants.*Fill*", "*Floods.OfMoves*"),
    *("Attribution.*Task*", "Attribution.*Threads*", "Attribution.*Path*", "Attribution.Full*"),
    "Survival.OnlyTheCapabilities*",
]
NEWEST = [*FIELDS, *LOADING, "Waits.*", "Budget.*", "Counting.Shootdowns*"]
ON_V1 = [
    *("Attribution.*Task*", "Attribution.*Cgroup*", "Attribution.OnV1*", "Memory.*"),
    *("SeriesLife.*", "*SleepingThreads.*", "Counting.CpuTime*"),
]
KERNEL_TESTS = {
    "5.10": (X86_5_10, "v2", OLDEST),
    "6.12": (X86_6_12, "v2", NEWEST),
    "6.1": (X86_6_1, "v2", [*FIELDS, *LOADING]),
    "5.10-v1": (X86_5_10, "v1", ON_V1),
}

WAIT_SHARES = ["WaitShares.*", "*Crowds.*"]
STORMS = ["Storms.Sampling*", "Storms.ACounter*", "Storms.TheHooks*"]
ESTIMATES = {
    "5.10": (X86_5_10, [*WAIT_SHARES, *STORMS, "Shootdowns.*", "Ticks.*"]),
    "6.12": (X86_6_12, [*WAIT_SHARES, "Shootdowns.*", "Ticks.SystemTime*"]),
    "6.1": (X86_6_1, ["Ticks.SystemTime*"]),
}


def impossible(machine, cgroups="v2"):
    """The tests that need what this guest lacks."""
    tests = ["ThreadCounts.MajorFaults*"]  # It has no disk.
    if machine == X86_5_10:
        tests.append("*CpuIdle*")
    if cgroups == "v2":
        tests += ["Attribution.OnV1*", "SeriesLife.ARenamedV1*"]
    return tests


@pytest.mark.parametrize("kernel", KERNEL_TESTS)
def test_the_kernel_tests_pass(kernel):
    machine, cgroups, patterns = KERNEL_TESTS[kernel]
    left_out = impossible(machine, cgroups)
    if os.environ.get("PMUSCOPE_ALL_IN_GUESTS") and cgroups == "v2":
        patterns = ["*"]
    elif kernel == "5.10":
        left_out += AT_BOOT.patterns
    Selection("kernel_tests", patterns, left_out).run(Guest(machine, cgroups=cgroups))


@pytest.mark.parametrize("kernel", ESTIMATES)
def test_the_estimates_are_within_their_bounds(kernel):
    machine, patterns = ESTIMATES[kernel]
    Selection("accuracy_tests", patterns, impossible(machine)).run(Guest(machine))
