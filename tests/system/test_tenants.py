"""A tenant with very many cgroups whose paths are very long, and `release`."""

import contextlib
import os
import signal
import subprocess

import pytest

from support.host.cgroups import FOLLOW, own_cgroup
from support.host.processes import BUILD, wait_for
from support.product.commands import pmuscope
from support.product.exporter import exporter, total


@contextlib.contextmanager
def long_paths(top, letter, count):
    """Gives the directory that holds them."""
    parent = os.fsencode(top.directory)
    for _ in range(15):
        parent += b"/" + letter * 250
        os.mkdir(parent)
    for index in range(count):
        os.mkdir(parent + b"/%d" % index)
    yield parent


@pytest.mark.parametrize("letter", [b"a", b"\xff"], ids=["ascii", "not-utf-8"])
def test_long_paths_cost_neither_memory_nor_a_neighbours_name(letter):
    with own_cgroup("long") as top, exporter(FOLLOW) as serving:
        tenant, neighbour = top.child("tenant"), top.child("neighbour")
        with long_paths(tenant, letter, 4096) as parent:
            subprocess.run([BUILD / "workload", b"visit=" + parent, "faults=10"], check=True)
            serving.fetch()
            subprocess.run([BUILD / "workload", neighbour.join, "faults=5000"], check=True)
            scrape = serving.scrape()
            peak_kib = serving.status_kib("VmHWM")
    family = "pmuscope_cgroup_page_faults_total"
    # Starting and ending a program takes some faults too.
    assert 5000 <= total(scrape, family, f'cgroup="{neighbour.path}"') < 5400
    theirs = [s for s in scrape if s.startswith(family) and tenant.path in s]
    assert len(theirs) > 3500, "distinct cgroups stay distinct"
    assert max(len(series.encode()) for series in theirs) < 2200
    assert peak_kib < 64 << 10


def test_release_reaches_only_an_exporter_and_ends_by_itself():
    with exporter() as serving:
        pid = f"--pid={serving.process.pid}"

        def released():
            return serving.scrape()["pmuscope_counters_released"] == 1

        assert not released()
        assert "for 2 s" in pmuscope("release", pid, "--duration=2s").stdout
        wait_for(released, "the counters to be released")
        wait_for(lambda: not released(), "the release to end")
        serving.process.send_signal(signal.SIGUSR1)
        wait_for(lambda: "for 600 s" in serving.log.read_text(), "the signal to be taken")
        assert released()
        assert pmuscope("release", pid, "--duration=0s").returncode == 0
        wait_for(lambda: not released(), "the counters to be taken back")
        assert pmuscope("release", pid, "--duration=2d").returncode == 2
    refused = pmuscope("release", f"--pid={os.getpid()}")
    assert refused.returncode == 1 and "is not an exporter" in refused.stderr
