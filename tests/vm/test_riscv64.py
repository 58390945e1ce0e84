"""TLB misses through the kernel's RISC-V PMU driver. tests/boot has the exact checks."""

from dataclasses import replace

from support.guests.guest import RISCV64, Guest
from support.guests.guest_pmu import UNTHROTTLED, run_hardware_tests, run_steps, verified_events


def test_known_tlb_misses_are_counted_estimated_and_verified():
    walks = ("Pmu.DataWalks*", "Pmu.InstructionWalks*")
    output = run_hardware_tests(UNTHROTTLED, "Riscv64Estimates.*", *walks, "Pmu.Verify*")
    assert {"itlb-walks", "dtlb-walks"} <= verified_events(output)


def test_three_events_on_two_counters_are_scaled():
    run_hardware_tests(replace(UNTHROTTLED, cpu_flags="pmu-num=2"), "TwoCounters.*")


def test_rotation_is_reported_with_its_remedy():
    events = "--events=dTLB-load-misses,dTLB-store-misses,iTLB-load-misses"
    fitting, rotated, slowly, metric = run_steps(
        Guest(RISCV64, cpu_flags="pmu-num=2"),
        "check --events={dTLB-load-misses},{iTLB-load-misses}",
        f"check {events}",
        f"rotate_every 100; check {events}",
        f"serve {events}; scrape | grep ^pmuscope_rotated_groups; grep -c rotates log",
    )
    assert "status 0" in fitting and "rotates" not in fitting
    assert "3 groups do not fit" in rotated and "every 4 ms" in rotated
    assert "100 to /sys/bus/event_source/devices/cpu/perf_event_mux_interval_ms" in rotated
    assert "every 100 ms" in slowly and "perf_event_mux_interval_ms" not in slowly
    assert metric.split() == ["pmuscope_rotated_groups", "3", "1"]


def test_an_event_that_counts_only_alone_is_absent():
    # The emulator gives an event to one counter, whatever the mode. A second runs and reads 0.
    alone, together = run_steps(
        Guest(RISCV64),
        "check --events=dTLB-load-misses:u",
        "check --events=dTLB-load-misses,dTLB-load-misses:u",
    )
    assert "dTLB-load-misses:u" in alone and "absent" not in alone
    (absent,) = [line for line in together.splitlines() if line.startswith("absent")]
    assert "dTLB-load-misses:u: it counts alone but not beside" in absent
    assert "runqueue-wait, dTLB-load-misses\n" in together
