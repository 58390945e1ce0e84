"""Tracepoints in `serve`, and the budget that closes them."""

import pytest

from support.host.cgroups import FOLLOW, own_cgroup
from support.host.processes import finished, output_of, wait_for
from support.product.commands import started
from support.product.exporter import PMUSCOPE, exporter, total
from support.product.tracefs import WITH_TRACEFS

# Nothing else makes the first call, so a task that the kernel hides cannot add to its count.
RARE, WRITES = "syscalls_sys_enter_sched_rr_get_interval", "syscalls_sys_enter_write"
EVENTS = "-esyscalls:sys_enter_sched_rr_get_interval,SYSCALLS:sys_enter_write,sched:no_such_one"


def calls_after_500_more(serving, cgroup):
    script = "import os\nfor _ in range(500): os.sched_rr_get_interval(0)"
    output_of(*cgroup.around("/usr/bin/python3", "-c", script))
    return total(serving.scrape(), f"pmuscope_cgroup_{RARE}_total", cgroup.path)


def available(serving, stem, reason=""):
    return serving.scrape().get(f'pmuscope_event_available{{event="{stem}",reason="{reason}"}}')


def test_a_tracepoint_is_counted_by_cgroup():
    with (
        own_cgroup("calls") as cgroup,
        exporter(FOLLOW, EVENTS, "--overhead.budget=off", launcher=WITH_TRACEFS) as serving,
    ):
        assert [calls_after_500_more(serving, cgroup) for _ in range(2)] == [500, 1000]
        assert available(serving, RARE) == available(serving, WRITES) == 1
        assert available(serving, "sched_no_such_one", "not_supported") == 0


@pytest.mark.accuracy
def test_a_tracepoint_over_the_budget_is_closed_and_the_other_goes_on():
    with own_cgroup("calls") as cgroup, exporter(FOLLOW, EVENTS, launcher=WITH_TRACEFS) as serving:
        assert (calls_after_500_more(serving, cgroup), available(serving, WRITES)) == (500, 1)
        with started("dd", "if=/dev/zero", "of=/dev/null", "bs=1"):
            wait_for(lambda: available(serving, WRITES, "over_budget") == 0, "it to be closed")
        assert not [series for series in serving.scrape() if f"{WRITES}_total" in series]
        assert "syscalls:sys_enter_write is hit too often" in serving.log.read_text()
        # A storm may have left the CPUs sampled for a while.
        exact = "pmuscope_exact_seconds_total"
        wait_for(lambda: serving.scrape()[exact] < serving.scrape()[exact], "exact counting")
        assert (calls_after_500_more(serving, cgroup), available(serving, RARE)) == (1000, 1)


@pytest.mark.parametrize(
    ("name", "advice"),
    [
        ("sched:sched_swich", "did you mean 'sched:sched_switch'?"),
        ("sched:sched_banana", "/sys/kernel/tracing/events lists those it has"),
    ],
)
def test_a_tracepoint_that_the_kernel_lacks_is_absent_and_the_rest_go_on(name, advice):
    run = finished(*WITH_TRACEFS, PMUSCOPE, "stat", "-e", f"{name},power/energy-pkg/", "true")
    assert run.returncode == 0
    assert advice in run.stderr and "a whole socket" in run.stderr
    assert run.stderr.count("<not supported>") == 2 and "msec  task-clock" in run.stderr
