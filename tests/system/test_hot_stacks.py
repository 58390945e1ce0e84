"""The callers, lines and threads that pmuscope hot finds in code without frame pointers."""

import os
import re
import subprocess
from pathlib import Path

import pytest

from support.host.processes import output_of
from support.product.commands import pmuscope, report, share
from support.product.profiles import (
    BASKET,
    BASKET_SOURCE,
    CHAIN,
    FAULTS,
    SIGNAL_CHAIN,
    WHOLE,
    assert_leads_to_the_planted_line,
    assert_listed_as_objdump_does,
    marked_line,
    notes_with,
    profile,
    samples,
)

PAGES = 40_000


def build(program, *flags):
    output_of(
        "g++", "-std=c++20", "-O2", "-fomit-frame-pointer", *flags, BASKET_SOURCE, "-o", program
    )
    return program


def test_faults_in_memset_lead_to_the_planted_caller_and_line(tmp_path):
    pprof = tmp_path / "profile.pb.gz"
    result, stacks = profile(*FAULTS, f"--pprof={pprof}", "--", BASKET, "faults", str(PAGES))
    assert result["functions"][0]["source"] == "libc.so.6"
    assert result["lost_samples"] == 0
    assert stacks.count(WHOLE + CHAIN) == pytest.approx(PAGES, abs=5), stacks
    assert stacks.count("") == result["samples"]
    assert_leads_to_the_planted_line(result, stacks)
    assert result["notes"] == []

    raw = output_of("go", "tool", "pprof", "-raw", pprof)
    build_id = re.search(r"Build ID: (\w+)", output_of("readelf", "-n", BASKET))[1]
    assert re.search(rf"render_basket \S*{marked_line('planted')}\b", raw)
    assert re.search(rf"basket_workload {build_id} \[FN\]\[FL\]\[LN\]\[IN\]", raw)


def test_callers_get_their_shares_though_one_faults_in_bursts():
    result, stacks = profile(*FAULTS, "--", BASKET, "bursts", "1500")
    assert result["samples"] == pytest.approx(300_000, abs=300)
    print(result["callers"][:2])
    # About 2,000 stacks are copied, so the standard error is near 0.012.
    assert share(result["callers"], "render_basket") == pytest.approx(0.75, abs=0.06)
    assert share(result["callers"], "clear_footer") == pytest.approx(0.25, abs=0.06)
    assert result["lines"][1]["name"].endswith(marked_line("inlined"))
    assert stacks.count(r";render_footer;clear_footer\(") == samples(result["callers"], "clear_foo")


@pytest.mark.parametrize(
    ("mode", "chain", "caller"),
    [
        ("time", CHAIN, "render_basket"),
        ("signal", SIGNAL_CHAIN, "render_basket"),
        ("clock", "main;read_clock;.*clock_gettime.*;__vdso_clock_gettime", "nanoseconds"),
        ("syscall", "main;read_zeros;.*read.*;do_syscall_64;.*vfs_read", "read_zeros"),
    ],
)
def test_a_stack_is_whole(mode, chain, caller):
    result, stacks = profile("--", BASKET, mode, "400")
    assert stacks.share(WHOLE) > 0.95, stacks
    # Of a loop over the clock, a part is the loop's own.
    assert stacks.share(WHOLE + chain) > (0.6 if mode == "clock" else 0.95), stacks
    assert result["callers"][0]["name"].startswith(caller)


def test_a_stack_deeper_than_its_copy_says_so_unless_frame_pointers_lead_on(tmp_path):
    result, stacks = profile("--", BASKET, "deep", "300")
    assert stacks.share(r"^basket_workload;\[cut short\];descend;.*render_basket") > 0.95, stacks
    assert len(notes_with(result, "cut short: they go on past the 32 KiB")) == 1

    program = build(tmp_path / "pointers", "-fno-omit-frame-pointer")
    _, stacks = profile("--", program, "deep", "300")
    assert stacks.share(";main;(descend;){101}on_signal;") > 0.95, stacks


def test_own_code_is_found_in_a_static_program_and_in_a_stripped_one(tmp_path):
    static = build(tmp_path / "static", "-static")
    result, stacks = profile(*FAULTS, "--", static, "faults", "5000")
    assert "memset" in result["functions"][0]["name"]
    assert result["callers"][0]["name"] == "render_basket"
    assert stacks.share(f"^static;_start;.*{CHAIN}") > 0.95, stacks

    output_of("strip", "-o", tmp_path / "stripped", BASKET)
    start = int(re.search(r"(\w+) T render_basket", output_of("nm", BASKET))[1], 16)
    result, _ = profile(*FAULTS, "--", tmp_path / "stripped", "faults", "5000")
    assert result["callers"][0]["name"] == f"[unknown] in stripped at {start:#x}"
    assert len(notes_with(result, "stripped is stripped")) == 1


@pytest.mark.parametrize(
    ("flag", "caller"),
    [("--not-own=^render_", "handle_request"), ("--own=^main$", "main"), ("--own=/libc", "memset")],
)
def test_the_user_decides_what_is_own_code(flag, caller):
    result = report("hot", *FAULTS, flag, "--", BASKET, "faults", "2000")
    top = result["callers"][0]
    assert top["source"] == "libc.so.6" if caller == "memset" else top["name"] == caller


def test_threads_get_their_shares():
    threads = report("hot", *FAULTS, "--", BASKET, "threads", "5000")["threads"]
    assert [row["name"] for row in threads] == ["busy", "calm", "basket_workload"]
    assert [row["samples"] for row in threads[:2]] == pytest.approx([15_000, 5000], abs=10)
    assert len({row["tid"] for row in threads}) == 3


def test_the_tables_and_a_listing_with_source_lines():
    text = pmuscope("hot", *FAULTS, "--annotate", "--", BASKET, "threads", "2000").stdout
    assert re.search(r"Hottest callers.*\n.*\n +9\d\.\d\d% +8,000 +\S.* render_basket\n", text)
    assert re.search(rf"Hottest lines.*\n.*\n +9\d.* \S*{marked_line('planted')} +render_b", text)
    assert re.search(r"Shares by thread\n.*\n +7\d\.\d\d% +6,0\d\d +\d+ +\d+ +busy\n", text)

    text = pmuscope("hot", "--annotate", "--", BASKET, "periodic", "300").stdout
    line = r"\d\d\.\d\d% +basket_workload.cpp:\d+ +for \(int i = 0; i < 5001; \+\+i\) KEEP_FRAME"
    assert re.search(rf"% in other_quarters, of basket_workload\n(.*\n)* +{line}.*\n.* 0x", text)


def test_a_listing_is_objdumps_and_holds_its_regions_samples():
    region = report("hot", "--annotate", "--", BASKET, "periodic", "300")["regions"][0]
    assert_listed_as_objdump_does(region, BASKET)
    assert sum(row["samples"] for row in region["instructions"]) == region["samples"]


def test_shootdowns_are_put_in_the_code_that_sends_them():
    if len(os.sched_getaffinity(0)) < 2:
        pytest.skip("a shootdown needs a second CPU")
    result, stacks = profile("-e", "tlb-shootdowns", "--", BASKET, "shootdowns", "5000")
    assert stacks.count(f"{WHOLE}main;release_buffers;.*munmap") == pytest.approx(5000, rel=0.05)
    assert result["callers"][0]["name"] == "release_buffers"


def test_the_default_sampling_does_not_fall_in_step_with_a_periodic_program():
    functions = report("hot", "--", BASKET, "periodic", "2000")["functions"]
    quarter = share(functions, "first_quarter") / share(functions, "_quarter")
    assert quarter == pytest.approx(0.25, abs=0.05)


@pytest.mark.parametrize("command", ["hot", "stat"])
def test_kill_children_ends_orphans_and_those_that_ignore_the_signal(command, tmp_path):
    stubborn = "trap '' TERM; " if command == "hot" else ""
    script = f"{stubborn}(setsid sleep 600 & echo $!); sleep 600 & echo $!; wait"
    flags = ("--duration=300ms", "--kill-children", "-o", tmp_path / "report")
    try:
        run = pmuscope(command, *flags, "--", "sh", "-c", script)
    except subprocess.TimeoutExpired:
        pytest.fail("a child still holds the pipe open")
    assert run.returncode == 0, run.stderr
    assert [Path(f"/proc/{pid}").exists() for pid in run.stdout.split()] == [False, False]
