"""Instructions and group limits through the kernel's Arm PMU driver."""

from guest import ARM64, Guest
from guest_pmu import run_hardware_tests, verified_events


def test_known_instructions_are_counted_and_verified():
    # With icount, all of a guest's CPUs share one count.
    guest = Guest(ARM64, cpus=1, icount=True)
    output = run_hardware_tests(guest, "Arm64.*:Pmu.InstructionsOf*:Pmu.Verify*")
    assert {"cycles", "instructions"} <= verified_events(output)
