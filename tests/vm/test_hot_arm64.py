"""hot's stacks and listings on arm64, and its samples from the Arm PMU driver."""

import pytest

from support.debian import cross
from support.guests.guest import ARM64, Guest
from support.guests.guest_pmu import SHELL
from support.product.always_on import ALWAYS_ON_IN_GUEST, stacks_on_page
from support.product.commands import share
from support.product.profiles import (
    CHAIN,
    PROFILE_IN_GUEST,
    SIGNAL_CHAIN,
    WHOLE,
    assert_leads_to_the_planted_line,
    assert_listed_as_objdump_does,
    profiles_in,
)

pytestmark = pytest.mark.xdist_group("hot_arm64")

PROGRAMS = ["pmuscope", "hot_workload", "basket_workload"]
SCRIPT = """
profile cycles --frequency=97 -- hot_workload time 3000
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


def test_with_a_pmu_hot_samples_cycles(profiles):
    # Emulated cycles are the host's clock ticks, too uneven to show the split closely.
    report, _ = profiles["cycles"]
    functions = report["functions"]
    assert report["event"] == "cycles"
    assert share(functions, "three_quarters") > share(functions, "one_quarter") > 0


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
