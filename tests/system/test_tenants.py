"""A tenant with very many cgroups whose paths are very long, and `release`."""

import os
import signal
import subprocess

import pytest

from support.host.cgroups import FOLLOW, own_cgroup
from support.host.processes import wait_for
from support.product.commands import WORKLOAD, pmuscope
from support.product.exporter import exporter, total
from support.product.known_counts import (
    faults_of,
)

FAULTS = "pmuscope_cgroup_page_faults_total"
LETTERS = pytest.mark.parametrize("letter", [b"a", b"\xff"], ids=["ascii", "not-utf-8"])


def series_after_work_in_long_paths(serving, top, letter, count):
    """Makes the cgroups, takes faults in each, and gives their series."""
    parent = os.fsencode(top.directory)
    for _ in range(15):
        parent += b"/" + letter * 250
        os.mkdir(parent)
    for index in range(count):
        os.mkdir(parent + b"/%d" % index)
    subprocess.run([WORKLOAD, b"visit=" + parent, "faults=10"], check=True)
    return [s for s in serving.scrape() if s.startswith(FAULTS) and top.path in s]


def beside_a_neighbour(letter, count, *flags):
    """Gives how many of a tenant's cgroups got series, and the exporter's peak memory in KiB."""
    with own_cgroup("long") as top, exporter(FOLLOW, *flags) as serving:
        theirs = series_after_work_in_long_paths(serving, top.child("tenant"), letter, count)
        neighbour = top.child("neighbour")
        subprocess.run([WORKLOAD, neighbour.join, "faults=5000"], check=True)
        assert total(serving.scrape(), FAULTS, f'cgroup="{neighbour.path}"') == faults_of(5000)
        assert max(len(series.encode()) for series in theirs) < 2200
        return len(theirs), serving.status_kib("VmHWM")


# The kernel's ring holds this many paths, however late the exporter reads it.
FEW = 100


@LETTERS
def test_cgroups_with_long_paths_stay_distinct(letter):
    assert beside_a_neighbour(letter, FEW)[0] == FEW


def test_a_tenant_that_fills_the_table_does_not_cost_a_neighbour_its_name():
    only_ours = f"--cgroup.include=^/pmuscope-test-{os.getpid()}-"
    assert beside_a_neighbour(b"a", FEW, "--cgroup.max=64", only_ours)[0] <= 64


@pytest.mark.accuracy
@LETTERS
def test_a_burst_of_long_paths_is_kept_up_with_in_little_memory(letter):
    named, peak_kib = beside_a_neighbour(letter, 4096)
    assert named > 3500  # the rest of --cgroup.max is for the host's own cgroups
    assert peak_kib < 64 << 10


def test_release_reaches_only_an_exporter_and_ends_by_itself():
    with exporter() as serving:
        pid = f"--pid={serving.process.pid}"

        def released():
            return serving.scrape()["pmuscope_counters_released"] == 1

        assert not released()
        assert "for 300 s" in pmuscope("release", pid, "--duration=300s").stdout
        wait_for(released, "the counters to be released")
        assert pmuscope("release", pid, "--duration=0s").returncode == 0
        wait_for(lambda: not released(), "the counters to be taken back")
        serving.process.send_signal(signal.SIGUSR1)
        wait_for(lambda: "for 600 s" in serving.log.read_text(), "the signal to be taken")
        wait_for(released, "the counters to be released again")
        assert pmuscope("release", pid, "--duration=1s").returncode == 0
        wait_for(lambda: not released(), "the shortened release to end")
        assert pmuscope("release", pid, "--duration=2d").returncode == 2
    refused = pmuscope("release", f"--pid={os.getpid()}")
    assert refused.returncode == 1 and "is not an exporter" in refused.stderr
