"""What `pages --try` does to a program that misses the TLB, and how long `pages` takes."""

import json
import time

from measuring import print_table, spread

from support.product.commands import pmuscope
from support.product.pages import PAGES_WORKLOAD, planted

ROUNDS = 7


def pages_gain() -> None:
    """Random reads of a 256 MiB heap before and after --try, beside a twin that is left alone."""
    figures: dict[str, list[float]] = {}
    command = ("taskset", "-c", "1", PAGES_WORKLOAD, "mib=256", "plain")
    for _ in range(ROUNDS):
        with planted(*command) as tried, planted(*command) as twin:
            before = [float(each.ask("read")) for each in (tried, twin)]
            run = pmuscope("pages", "--try", "--yes", "--json", "--duration=100ms", tried.flag)
            after = [float(each.ask("read")) for each in (tried, twin)]
        for name, value in {
            "ns for a read, before": before[0],
            "ns for a read, after": after[0],
            "after over before": after[0] / before[0],
            "the same for the twin": after[1] / before[1],
            "seconds to collapse": json.loads(run.stdout)["trial"]["seconds"],
        }.items():
            figures.setdefault(name, []).append(value)
    with planted(PAGES_WORKLOAD, "tiny=65000") as many:
        for _ in range(ROUNDS):
            began = time.monotonic()
            pmuscope("pages", many.flag).check_returncode()
            figures.setdefault("seconds for a report on 65,000 mappings", []).append(
                time.monotonic() - began
            )
    print_table(["", "median"], [[name, spread(values, 2)] for name, values in figures.items()])
