"""Which hierarchy `--cgroup=LABEL` means, on a host that mounts several."""

import re
import secrets
import subprocess
from pathlib import Path

import pytest

from support.host.cgroups import FOLLOW, MOUNT, PIDS, own_cgroup
from support.product.commands import HOT_WORKLOAD, interrupt, pmuscope, watching
from support.product.exporter import PMUSCOPE, exporter
from support.product.known_counts import (
    faults_of,
)

FAULTS = 20000

pytestmark = pytest.mark.skipif(
    not ((PIDS / "tasks").exists() and (MOUNT / "cgroup.controllers").exists()),
    reason="needs a hybrid host, with cgroup v2 beside the v1 pids controller",
)


def add_container(parent):
    """A cgroup named as a container's draws serve to its hierarchy."""
    parent.child(f"docker-{secrets.token_hex(32)}.scope")


def fault_in(cgroup):
    subprocess.run(cgroup.around(HOT_WORKLOAD, "faults", str(FAULTS)), check=True)


def faults_seen_in(cgroup, command, *flags):
    """What the command reports of the faults that are made there. The wrong cgroup has none."""
    with watching(PMUSCOPE, command, "--json", "-e", "page-faults", *flags) as process:
        fault_in(cgroup)
        result = interrupt(process)
    return result["samples"] if command == "hot" else result["events"]["page_faults"]["value"]


def test_the_exporters_label_is_found_after_a_container_appears_in_another_hierarchy():
    with own_cgroup("label") as target, exporter(FOLLOW) as serving:
        fault_in(target)
        assert any(f'cgroup="{target.path}"' in series for series in serving.scrape())
        with own_cgroup("other", PIDS) as other:
            add_container(other)
            for command in ("stat", "hot"):
                seen = faults_seen_in(target, command, f"--cgroup={target.path}")
                assert seen == faults_of(FAULTS), command


@pytest.mark.parametrize("with_container", [MOUNT, PIDS], ids=["v2", "pids"])
def test_a_label_in_two_hierarchies_means_the_one_that_serve_would_follow(with_container):
    with own_cgroup("twice") as in_v2, own_cgroup("twice", PIDS) as in_v1:
        by_mount = {MOUNT: in_v2, PIDS: in_v1}
        add_container(by_mount[with_container])
        followed = Path(re.search(r"cgroup v\d.* at (\S+)", pmuscope("check").stdout)[1])
        if followed not in by_mount:
            pytest.skip(f"the host's own containers draw serve to {followed}")
        seen = faults_seen_in(by_mount[followed], "stat", f"--cgroup={in_v2.path}")
        assert seen == faults_of(FAULTS)


def test_path_cgroupfs_restricts_the_search():
    with own_cgroup("restricted") as target:
        flags = [f"--cgroup={target.path}", f"--path.cgroupfs={PIDS}", "--duration=10ms"]
        result = pmuscope("stat", *flags)
    assert result.returncode == 1
    assert f"there is no cgroup {target.path} under {PIDS};" in result.stderr


@pytest.mark.unprivileged
def test_a_label_in_no_hierarchy_is_refused_with_the_places_searched():
    result = pmuscope("stat", f"--cgroup=/{secrets.token_hex(8)}", "--duration=10ms")
    assert result.returncode == 1
    assert "there is no cgroup" in result.stderr
    assert str(MOUNT) in result.stderr and str(PIDS) in result.stderr
