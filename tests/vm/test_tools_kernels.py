"""stat and hot on the oldest kernel, and hot on the Arm PMU driver."""

import gzip
import json

import pytest

from support.guests.guest import ARM64, X86_5_10, Guest
from support.product.commands import share


def test_on_the_oldest_kernel_stat_is_exact_beside_a_neighbour_and_hot_takes_stacks():
    script = """
    mkfifo begun
    (read -r line <begun; until [ -e ended ]; do hot_workload faults 1000; done) &
    work='hot_workload faults 10000'
    pmuscope stat --json -- sh -c "echo >begun; $work; $work"
    touch ended
    echo =====
    pmuscope hot --json -e page-faults --pprof=profile -- $work
    echo =====
    xxd -p profile
    """
    output = Guest(X86_5_10, ["pmuscope", "hot_workload"]).check(script)
    counts, hot, profile = output.split("=====")
    faults = json.loads(counts)["events"]["page_faults"]
    print(faults)
    assert faults["value"] == pytest.approx(20270, rel=0.02)
    most = json.loads(hot)["functions"][0]
    assert (most["name"], most["samples"]) == ("split::touch_most(char*)", 7500)
    assert b"split::cause_faults(long)" in gzip.decompress(bytes.fromhex(profile))


def test_with_a_pmu_hot_samples_cycles():
    # Emulated cycles are the host's clock ticks, too uneven to show the split closely.
    script = "pmuscope hot --json --frequency=97 -- hot_workload time 3000"
    report = json.loads(Guest(ARM64, ["pmuscope", "hot_workload"]).check(script))
    print(report["samples"], report["functions"][:3])
    assert report["event"] == "cycles"
    assert (
        share(report["functions"], "three_quarters") > share(report["functions"], "one_quarter") > 0
    )
