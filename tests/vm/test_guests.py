"""The guests themselves: a test that they run is worth nothing if a failure can pass unseen."""

import pytest

from support.guests.googletest import Selection
from support.guests.guest import ARM64, RISCV64, X86_5_10, X86_6_1, X86_6_12, Guest
from support.host.http import get


@pytest.mark.parametrize("machine", [RISCV64, ARM64, X86_5_10, X86_6_1, X86_6_12], ids=str)
def test_each_guest_runs_this_trees_programs_on_its_own_kernel(machine):
    output = Guest(machine, ["unit_base_tests"]).check("uname -r; unit_base_tests --gtest_brief=1")
    assert output.startswith(machine.name.partition("-")[2] + ".")
    assert "[  PASSED  ]" in output


@pytest.mark.parametrize(
    ("pattern", "complaint"),
    [("ThreadCounts.MajorFaults*", "failed or skipped"), ("Misspelt.*", "matches no test")],
)
def test_a_skip_or_an_unmatched_pattern_is_not_taken_for_success(pattern, complaint):
    with pytest.raises(AssertionError, match=complaint):
        Selection("kernel_tests", [pattern]).run(Guest(X86_5_10))


def test_a_script_stops_at_its_first_failure_and_gives_its_status():
    result = Guest(RISCV64).run("printf before; sh -c 'exit 7'; echo after")
    assert (result.status, result.output) == (7, "before")


def test_a_panic_is_not_taken_for_success():
    with pytest.raises(RuntimeError, match="Kernel panic"):
        Guest(RISCV64).run("echo c >/proc/sysrq-trigger")


def test_a_running_guest_is_reached_on_loopback_and_a_hang_is_bounded():
    script = "read -r line; echo $line >index.html; httpd -p 19468; echo serving; sleep 1d"
    with Guest(RISCV64).start(script) as running:
        running.send("hello")
        running.wait_for("serving")
        assert get(f"http://{running.address}/").text == "hello\n"
        with pytest.raises(TimeoutError):
            running.wait(timeout=0.2)
