"""Runs tests/hardware in a guest."""

import dataclasses
import re

from guest import Guest


def run_hardware_tests(guest: Guest, tests: str) -> str:
    """Returns the output of the tests that a GoogleTest filter picks. None may be skipped."""
    guest = dataclasses.replace(guest, targets=["pmuscope", "tlb_workload", "hardware_tests"])
    output = guest.check(f"PMUSCOPE_GUEST=1 hardware_tests --gtest_filter='{tests}'", timeout=600)
    print(output)
    assert re.search(r"\[  PASSED  \] [1-9]", output), output
    assert "SKIPPED" not in output, output
    return output


def verified_events(output: str) -> set[str]:
    """The events that `pmuscope check --verify` compared and found right."""
    return set(re.findall(r"^  (\S+) .*%  ok", output, re.MULTILINE))
