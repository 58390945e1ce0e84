"""hot's stacks and listings on arm64, and its samples from the Arm PMU driver."""

import math

import pytest

from support.debian import cross
from support.guests.guest import ARM64, Guest
from support.guests.guest_pmu import SHELL
from support.product.always_on import ALWAYS_ON_IN_GUEST, stacks_on_page
from support.product.profiles import (
    CHAIN,
    PROFILE_IN_GUEST,
    SIGNAL_CHAIN,
    WHOLE,
    assert_leads_to_the_planted_line,
    assert_listed_as_objdump_does,
    profiles_in,
    samples,
)
from support.product.sampling_error import STANDARD_ERRORS

pytestmark = pytest.mark.xdist_group("hot_arm64")

PROGRAMS = ["pmuscope", "basket_workload"]
SCRIPT = """
for mode in time signal clock syscall periodic; do
  profile $mode -e cpu-clock --frequency=97 --annotate -- basket_workload $mode 3000
done
serve_profiles --profile.events=cycles
page_of_service cycles
"""


@pytest.fixture(scope="module")
def output():
    script = SHELL + PROFILE_IN_GUEST + ALWAYS_ON_IN_GUEST + SCRIPT
    return Guest(ARM64, PROGRAMS).check(script, timeout=600)


@pytest.fixture
def profiles(output):
    return profiles_in(output)


def test_serve_profiles_on_a_counter_of_a_group(output):
    stacks = stacks_on_page(output)
    assert stacks.share(WHOLE + CHAIN, among="^basket") > 0.8, stacks


def test_with_a_pmu_hot_samples_cycles_and_finds_a_split_of_three_to_one():
    # With icount a cycle is an instruction. Otherwise it is a tick of the host's uneven clock.
    guest = Guest(ARM64, ["pmuscope", "hot_workload"], cpus=1, icount=True)
    script = "profile cycles --period=1000003 -- hot_workload time 1000"
    report, _ = profiles_in(guest.check(PROFILE_IN_GUEST + script, timeout=600))["cycles"]
    most, rest = (samples(report["functions"], name) for name in ("three_quarters", "one_quarter"))
    assert report["event"] == "cycles"
    assert most + rest > 500, "the workload takes a thousand periods"
    standard_error = math.sqrt(0.75 * 0.25 / (most + rest))
    assert most / (most + rest) == pytest.approx(0.75, abs=STANDARD_ERRORS * standard_error)


@pytest.mark.parametrize(("mode", "chain"), [("time", CHAIN), ("signal", SIGNAL_CHAIN)])
def test_cpu_time_in_memset_leads_to_the_planted_caller_and_line(profiles, mode, chain):
    assert_leads_to_the_planted_line(*profiles[mode], chain)


@pytest.mark.parametrize(
    ("mode", "function", "caller"),
    [
        # The workload also goes through the vDSO to ask for its own CPU time.
        ("clock", "__kernel_clock_gettime", r"(read_clock|has_time_left\(\))"),
        ("syscall", "vfs_read", "read_zeros"),
    ],
)
def test_a_stack_goes_on_through_the_vdso_and_a_system_call(profiles, mode, function, caller):
    _, stacks = profiles[mode]
    assert stacks.share(function) > 0.5, stacks
    assert stacks.share(f"{WHOLE}main;{caller};", among=function) > 0.95, stacks


def test_a_listing_is_objdumps(profiles):
    region = next(r for r in profiles["periodic"][0]["regions"] if r["source"] == "basket_workload")
    program = cross.build(ARM64.archive, *PROGRAMS) / "basket_workload"
    assert_listed_as_objdump_does(region, program, "aarch64-linux-gnu-objdump")
