"""The shares that pmuscope hot estimates, on programs whose true shares are known."""

import os

import pytest

from support.product.commands import HOT_WORKLOAD, report, share
from support.product.profiles import (
    BASKET,
    CHAIN,
    SIGNAL_CHAIN,
    START_FAULTS,
    WHOLE,
    assert_planted,
    faults_of,
    profile,
    samples,
)
from support.product.sampling_error import assert_share, assert_share_at_least

pytestmark = pytest.mark.accuracy

# The rest of a run's time goes to starting the program and to asking for the time.
NEARLY_ALL = 0.985


def test_a_three_to_one_split_of_time_is_found():
    result, stacks = profile("--", HOT_WORKLOAD, "time", "2000")
    large, small = result["functions"][:2]
    assert (large["name"], small["name"]) == (
        "split::three_quarters(long)",
        "split::one_quarter(long)",
    )
    assert_share(large["share"], 0.75, result["samples"])
    assert_share(small["share"], 0.25, result["samples"])
    assert_share_at_least(stacks.share(";main;split::spend_time"), NEARLY_ALL, result["samples"])
    assert result["lost_samples"] == 0


def test_the_default_sampling_does_not_fall_in_step_with_a_periodic_program():
    functions = report("hot", "--", BASKET, "periodic", "2000")["functions"]
    quarter = share(functions, "first_quarter") / share(functions, "_quarter")
    assert_share(quarter, 0.25, samples(functions, "_quarter"))


def test_callers_get_their_shares_though_one_faults_in_bursts():
    result, _ = faults_of(BASKET, "bursts", "3000")
    assert_planted(result["samples"], 600_000, START_FAULTS)
    # A thousand stacks are copied a second. Their weights differ, so they are worth half as many.
    copies = 1000 * result["duration_seconds"] / 2
    assert_share(share(result["callers"], "render_basket"), 0.75, copies)
    assert_share(share(result["callers"], "clear_footer"), 0.25, copies)


@pytest.mark.parametrize(
    ("mode", "chain", "least", "caller"),
    [
        ("time", WHOLE + CHAIN, NEARLY_ALL, "render_basket"),
        ("signal", WHOLE + SIGNAL_CHAIN, NEARLY_ALL, "render_basket"),
        ("deep", r"^basket_workload;\[cut short\];descend;.*render_b", NEARLY_ALL, "render_basket"),
        ("syscall", f"{WHOLE}main;read_zeros;.*do_syscall_64;.*vfs_read", NEARLY_ALL, "read_zeros"),
        # Of a loop over the clock, a part is the loop's own.
        ("clock", f"{WHOLE}main;read_clock;.*;__vdso_clock_gettime", 0.7, "nanoseconds"),
        # The stub's part of the time is the CPU's choice: perf finds 2% to 31% on one machine.
        ("plt", f"{WHOLE}main;call_library", NEARLY_ALL, "call_library"),
    ],
    ids=["time", "signal", "deep", "syscall", "clock", "plt"],
)
def test_a_stack_is_unwound_wherever_the_timer_interrupts_it(mode, chain, least, caller):
    result, stacks = profile("--", BASKET, mode, "1000")
    assert_share_at_least(stacks.share(chain), least, result["samples"])
    if mode != "deep":
        assert_share_at_least(stacks.share(WHOLE), NEARLY_ALL, result["samples"])
    if mode == "plt":
        assert_share_at_least(1 - share(result["functions"], "[unknown]"), 0.998, result["samples"])
    assert result["callers"][0]["name"].startswith(caller)


@pytest.mark.skipif(len(os.sched_getaffinity(0)) < 2, reason="a shootdown needs a second CPU")
def test_nearly_every_unmapping_beside_a_running_thread_is_a_shootdown():
    result, stacks = profile("-e", "tlb-shootdowns", "--", BASKET, "shootdowns", "5000")
    in_place = stacks.count(f"{WHOLE}main;release_buffers;.*munmap")
    assert in_place <= 5000
    assert_share_at_least(in_place / 5000, 0.97, 5000)
    assert result["callers"][0]["name"] == "release_buffers"
