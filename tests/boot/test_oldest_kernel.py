"""One boot of Linux 5.10, which has the strictest verifier. Every check is exact."""

import gzip
import json
import re

import pytest

from support.guests.googletest import AT_BOOT
from support.guests.guest import X86_5_10, Guest
from support.guests.guest_pmu import SHELL
from support.guests.steps import (
    PLANTED_FAULTS,
    START_FAULTS,
    assert_planted_faults_have_their_chain,
    run_named_steps,
)
from support.host.processes import ROOT
from support.product.always_on import ALWAYS_ON_IN_GUEST, stacks_on_page
from support.product.planted import false_python
from support.product.profiles import CHAIN, PROFILE_IN_GUEST, WHOLE

# The command `loaded` notes the BPF programs that are in the kernel while it runs.
PRELUDE = """
echo 1 >/proc/sys/net/core/bpf_jit_kallsyms
printf '#!/bin/sh\\ngrep -F "[bpf]" /proc/kallsyms >>/tmp/loaded\\n' >/bin/loaded
chmod +x /bin/loaded
work='hot_workload faults 10000'
mkfifo begun over
"""
STEPS = {
    "kernel_tests": AT_BOOT.command,
    "stat_of_command": """
        (read -r line <begun; until [ -e ended ]; do hot_workload faults 5000; done) &
        pmuscope stat --json -- sh -c "echo >begun; $work; $work; loaded"
        touch ended
        wait
    """,
    "stat_of_thread": """
        (read -r line <begun; $work; $work; echo >over) &
        pmuscope stat --json -t $! -- sh -c "echo >begun; read -r line <over"
    """,
    "hot": 'pmuscope hot --json -e page-faults --pprof=pprof -- sh -c "loaded; $work"',
    "pprof": "xxd -p pprof",
    "stacks": PLANTED_FAULTS,
    "hot_on_shootdowns": "pmuscope hot --json -e tlb-shootdowns -- loaded",
    # These flags leave no counting program out. The service takes faults until it is ended.
    "profile": """
        serve_profiles --overhead.budget=1 --cpus.exclude=0 --path.cgroupfs=/sys/fs/cgroup/pids \\
          --events=default,tlb-shootdowns,page-faults:u --profile.events=page-faults:u,task-clock
        loaded
        inside /pids/shop taskset 2 basket_workload shares 1000 &
        await 'event=page_faults_u&cgroup=/shop' render_basket
        page 'event=page_faults_u&cgroup=/shop'
    """,
    "script": """
        echo compute | inside /pids/script taskset 2 python3 >/dev/null &
        await 'cgroup=/script' xxxx
        page 'cgroup=/script'
    """,
    "loaded": "cat loaded",
}


@pytest.fixture(scope="module")
def printed(tmp_path_factory):
    targets = [*AT_BOOT.targets, "hot_workload", "basket_workload"]
    prelude = SHELL + PROFILE_IN_GUEST + ALWAYS_ON_IN_GUEST + PRELUDE
    python = false_python(tmp_path_factory.mktemp("python"))
    return run_named_steps(Guest(X86_5_10, targets, [python], cgroups="hybrid"), prelude, STEPS)


@pytest.mark.parametrize("pattern", AT_BOOT.patterns)
def test_a_kernel_test_passes(printed, pattern):
    AT_BOOT.check(printed["kernel_tests"], pattern)


def test_every_bpf_program_is_loaded(printed):
    sources = "".join(file.read_text() for file in (ROOT / "bpf").rglob("*.bpf.[ch]"))
    written = re.findall(r'SEC\("[\w/]+"\)[\s\\]*int (?:BPF_PROG\()?(\w+)', sources)
    # Programs that a macro makes differ only in the number at the end of their names.
    loaded = re.findall(r"bpf_prog_[0-9a-f]+_(\w+?)\d*\s", printed["loaded"])
    assert "on_switch" in written
    assert not set(written) - set(loaded)


@pytest.mark.parametrize("step", ["stat_of_command", "stat_of_thread"])
def test_stat_counts_its_targets_faults_and_no_others(printed, step):
    faults = json.loads(printed[step])["events"]["page_faults"]["value"]
    assert 20000 <= faults <= 20000 + 5 * START_FAULTS


def test_hot_puts_every_fault_in_its_function(printed):
    samples = {row["name"]: row["samples"] for row in json.loads(printed["hot"])["functions"]}
    assert samples["split::touch_most(char*)"] == 7500
    assert samples["split::touch_rest(char*)"] == 2500
    assert b"split::cause_faults(long)" in gzip.decompress(bytes.fromhex(printed["pprof"]))


def test_hot_unwinds_to_the_planted_caller_and_line(printed):
    assert_planted_faults_have_their_chain(printed["stacks"])


def test_serve_profiles_on_a_counter(printed):
    stacks = stacks_on_page(printed["profile"])
    assert stacks.count(f"{WHOLE}main;.*{CHAIN.removeprefix('main;')}") > 0, stacks


def test_an_interpreters_frames_are_walked(printed):
    assert stacks_on_page(printed["script"]).count("^python3;xxxx") > 0
