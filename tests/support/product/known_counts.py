"""What a count may be when the work fixes it, and how far off an estimate of it may be."""

import contextlib
import math
import re
import resource
from collections.abc import Iterator
from dataclasses import dataclass

from support.product.sampling_error import STANDARD_ERRORS

START_FAULTS = 300
"""The most page faults that starting and ending one small program takes. A usual one takes 130."""


@dataclass(eq=False)
class Between:
    """Equals every number from `least` to `most`."""

    least: float
    most: float = math.inf

    def __eq__(self, number: object) -> bool:
        return isinstance(number, int | float) and self.least <= number <= self.most


def faults_of(planted: int, programs: int = 1) -> Between:
    """The planted page faults, and those of the programs that start while they are counted."""
    return Between(planted, planted + programs * START_FAULTS)


def counter_faults_of(planted: int) -> Between:
    """The same for an event that the hooks read from a counter, such as `faults:u`.

    Where the kernel hides a task's switches, the next task gets that time slice's events too.
    Plant more faults than fit in a time slice.
    """
    return Between(planted, 1.5 * planted)


def estimate_of(known: Between, period: int) -> Between:
    """A count from one sample in each `period` events, to within 4.5 standard errors.

    The error of N samples is at most that of a Poisson count, the root of N.
    """
    error = STANDARD_ERRORS * period * math.sqrt(known.most / period) if period > 1 else 0
    return Between(known.least - error, known.most + error)


def count_in(table: str, event: str = "page-faults") -> int:
    """An event's count in the table of `stat` or of `perf stat`."""
    found = re.search(rf"(\d[\d,]*) +{re.escape(event)}\s", table)
    assert found, table
    return int(found[1].replace(",", ""))


@dataclass
class Usage:
    faults: int = 0
    user_seconds: float = 0
    system_seconds: float = 0


@contextlib.contextmanager
def usage_of_children() -> Iterator[Usage]:
    """After the block, the kernel's own figures for the processes that were waited for in it."""
    usage, before = Usage(), resource.getrusage(resource.RUSAGE_CHILDREN)
    yield usage
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    usage.faults = after.ru_minflt + after.ru_majflt - before.ru_minflt - before.ru_majflt
    usage.user_seconds = after.ru_utime - before.ru_utime
    usage.system_seconds = after.ru_stime - before.ru_stime
