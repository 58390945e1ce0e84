"""One boot with a PMU driver, which counts the emulator's TLB misses. Every check is exact."""

import json
from dataclasses import replace

import pytest

from support.guests.googletest import Selection
from support.guests.guest_pmu import UNTHROTTLED
from support.guests.steps import (
    PLANTED_FAULTS,
    assert_planted_faults_have_their_chain,
    run_named_steps,
)
from support.product.profiles import PROFILE_IN_GUEST, samples

HARDWARE_TESTS = Selection(
    "hardware_tests",
    [
        "Riscv64.DataMisses*",
        "Riscv64.InstructionMisses*",
        "Riscv64.AnEventNamedInTwoWays*",
        "Riscv64.Overflows*",
        "Riscv64.ReleasedCounters*",
        "Riscv64.ACpuThatComesBack*",
    ],
)
MISSES = 500_000
WORKLOAD = f"tlb_workload data --count={MISSES}"
STEPS = {
    "stat": f"pmuscope stat -e dtlb-walks --json -- {WORKLOAD}",
    "hot": f"pmuscope hot -e dTLB-load-misses --period=5003 --json -- {WORKLOAD}",
    "stacks": PLANTED_FAULTS,
    "hardware_tests": HARDWARE_TESTS.command,
}


@pytest.fixture(scope="module")
def printed():
    guest = replace(UNTHROTTLED, targets=[*HARDWARE_TESTS.targets, "basket_workload"])
    return run_named_steps(guest, PROFILE_IN_GUEST, STEPS)


@pytest.mark.parametrize("pattern", HARDWARE_TESTS.patterns)
def test_a_hardware_test_passes(printed, pattern):
    HARDWARE_TESTS.check(printed["hardware_tests"], pattern)


def test_stat_counts_a_walk_for_each_step_and_not_two(printed):
    walks = json.loads(printed["stat"])["events"]["dtlb_walks"]
    assert MISSES <= walks["value"] < 2 * MISSES
    assert walks["coverage"] == 1


def test_hot_takes_samples_at_overflows_in_the_code_that_misses(printed):
    # Its misses fill a hundred periods, so that some must end in it.
    assert samples(json.loads(printed["hot"])["functions"], "load_from_pages") > 0


def test_hot_unwinds_to_the_planted_caller_and_line(printed):
    assert_planted_faults_have_their_chain(printed["stacks"])
