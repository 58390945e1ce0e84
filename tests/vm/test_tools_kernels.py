"""Samples of CPU time on the oldest and the newest kernel. tests/boot has the exact checks."""

from support.guests.guest import X86_5_10, X86_6_12, Guest
from support.guests.guest_pmu import SHELL
from support.product.always_on import ALWAYS_ON_IN_GUEST, stacks_on_page
from support.product.profiles import (
    CHAIN,
    PROFILE_IN_GUEST,
    WHOLE,
    assert_leads_to_the_planted_line,
    notes_with,
    profiles_in,
)


def test_on_the_oldest_kernel_serve_profiles_cpu_time():
    script = """
    serve_profiles --events=default,page-faults:u --profile.events=page-faults:u,task-clock
    page_of_service cpu_seconds
    """
    guest = Guest(X86_5_10, ["pmuscope", "basket_workload"])
    stacks = stacks_on_page(guest.check(SHELL + ALWAYS_ON_IN_GUEST + script))
    assert stacks.share(WHOLE + CHAIN, among="^basket") > 0.9, stacks


def test_on_the_newest_kernel_hot_unwinds_and_reports_throttling():
    script = """
    profile faults -e page-faults -- basket_workload faults 5000
    profile syscall --frequency=97 -- basket_workload syscall 3000
    echo 100 >/proc/sys/kernel/perf_event_max_sample_rate
    profile throttled -e cpu-clock --period=1000000 -- basket_workload time 2000
    """
    guest = Guest(X86_6_12, ["pmuscope", "basket_workload"])
    profiles = profiles_in(guest.check(PROFILE_IN_GUEST + script))
    assert_leads_to_the_planted_line(*profiles["faults"])
    _, stacks = profiles["syscall"]
    assert stacks.share("vfs_read") > 0.5, stacks
    assert stacks.share(f"{WHOLE}main;read_zeros;", among="vfs_read") > 0.95, stacks
    result, _ = profiles["throttled"]
    print(result["samples"], result["throttled_seconds"], result["notes"])
    assert len(notes_with(result, "the kernel throttled sampling")) == 1
    assert 0.5 < result["throttled_seconds"] < result["duration_seconds"] * 2
