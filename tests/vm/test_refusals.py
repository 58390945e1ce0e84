"""Kernels on which pmuscope must not start, and the cause that it gives."""

import pytest

from guest import X86_5_10, X86_6_12, Guest
from guest_pmu import run_steps


@pytest.mark.parametrize("machine", [X86_5_10, X86_6_12], ids=str)
def test_lockdown_is_named(machine):
    lock = "mount -t securityfs none /sys/kernel/security; echo {} >/sys/kernel/security/lockdown"
    lock += "; umount /sys/kernel/security; check"
    integrity, confidentiality = run_steps(
        Guest(machine), lock.format("integrity"), lock.format("confidentiality")
    )
    assert "status 0" in integrity
    assert "status 1" in confidentiality and "boot with lockdown=integrity" in confidentiality
    assert "needs Linux" not in confidentiality
