"""Runs some of a GoogleTest program's tests in a guest, where none may skip or go missing."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from fnmatch import fnmatchcase

from support.guests.guest import Guest

_WORKLOADS = {
    "kernel_tests": ["workload", "pingpong"],
    "accuracy_tests": ["workload", "pingpong"],
    "hardware_tests": ["tlb_workload"],
}


@dataclass(frozen=True)
class Selection:
    program: str
    patterns: Sequence[str]
    """As in --gtest_filter. Each must match a test."""
    left_out: Sequence[str] = ()

    @property
    def targets(self) -> list[str]:
        return ["pmuscope", self.program, *_WORKLOADS[self.program]]

    @property
    def command(self) -> str:
        """A line for a guest's script. It succeeds also if tests fail, as `check` finds those."""
        chosen = ":".join(self.patterns) + "-" + ":".join(self.left_out)
        return f"PMUSCOPE_GUEST=1 {self.program} --gtest_filter='{chosen}' || true"

    def check(self, output: str, pattern: str) -> None:
        """Asserts that the pattern matches a test, and that all those that it matches passed."""
        assert re.search(r"\[=+\] \d+ tests? from .* ran", output), f"cut short:\n{output}"
        runs = re.split(r"\[ RUN      \] (\S+)\n", output)
        logs = dict(zip(runs[1::2], runs[2::2], strict=True))
        matching = [name for name in logs if fnmatchcase(name, pattern)]
        assert matching, f"{pattern} matches no test of {self.program}"
        others = [f"{n}:\n{logs[n]}" for n in matching if f"[       OK ] {n} " not in logs[n]]
        assert not others, "failed or skipped: " + "\n".join(others)

    def run(self, guest: Guest, timeout: float = 1500) -> str:
        """Boots the guest for these tests alone. Returns their output, once all have passed."""
        output = replace(guest, targets=self.targets).check(self.command, timeout)
        print(output)
        for pattern in self.patterns:
            self.check(output, pattern)
        return output


# What tests/boot runs on Linux 5.10. tests/vm runs the other tests that turn on that version.
AT_BOOT = Selection(
    "kernel_tests",
    [
        "Attribution.ARunningTask*",
        "Attribution.PathsAreTheHosts*",
        "Attribution.WorkBeforeExec*",
        "Budget.ACounterWithNoInterrupt*",
        "Budget.NodeTotals*",
        "Counting.AnExcludedCpu*",
        "Counting.FaultsAndSwitches*",
        "Counting.Shootdowns*",
        "Counting.TheLargestNumber*",
        "Programs.*",
        "SeriesLife.ARenamedV1Cgroup*",
        "ThreadCounts.AZombie*",
        "ThreadCounts.AnExecByASecondThread",
        "Waits.AQuota*",
        "Waits.OnlyANeighbour*",
        "WithheldSwitches.*",
    ],
)
