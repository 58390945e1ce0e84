"""TLB misses through the kernel's RISC-V PMU driver."""

from guest import RISCV64, Guest
from guest_pmu import run_hardware_tests, verified_events


def test_known_tlb_misses_are_counted_estimated_and_verified():
    output = run_hardware_tests(Guest(RISCV64), "Riscv64.*:Pmu.Verify*")
    assert {"itlb-walks", "dtlb-walks"} <= verified_events(output)


def test_three_events_on_two_counters_are_scaled():
    run_hardware_tests(Guest(RISCV64, cpu_flags="pmu-num=2"), "TwoCounters.*")
