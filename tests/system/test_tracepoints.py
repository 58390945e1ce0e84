"""Tracepoints in `serve`, and the budget that closes them."""

import subprocess

import pytest

from support.host.cgroups import FOLLOW, own_cgroup
from support.host.processes import finished, wait_for
from support.product.commands import started
from support.product.exporter import PMUSCOPE, exporter, total
from support.product.tracefs import WITH_TRACEFS

SYNCS, WRITES = "syscalls_sys_enter_fdatasync", "syscalls_sys_enter_write"


def test_a_tracepoint_is_counted_by_cgroup_until_it_is_over_the_budget():
    events = "--events=syscalls:sys_enter_fdatasync,SYSCALLS:sys_enter_write,sched:no_such_one"
    script = "import os\nfor _ in range(500):\n try: os.fdatasync(0)\n except OSError: pass"
    with own_cgroup("syncs") as cgroup, exporter(FOLLOW, events, launcher=WITH_TRACEFS) as serving:

        def syncs_after_500_more():
            command = cgroup.around("/usr/bin/python3", "-c", script)
            subprocess.run(command, stdin=subprocess.DEVNULL, check=True)
            return total(serving.scrape(), f"pmuscope_cgroup_{SYNCS}_total", cgroup.path)

        def available(stem, reason):
            series = f'pmuscope_event_available{{event="{stem}",reason="{reason}"}}'
            return serving.scrape().get(series)

        assert syncs_after_500_more() == 500
        assert (available(WRITES, ""), available("sched_no_such_one", "not_supported")) == (1, 0)
        with started("dd", "if=/dev/zero", "of=/dev/null", "bs=1"):
            wait_for(lambda: available(WRITES, "over_budget") == 0, "the tracepoint to be closed")
        assert not [series for series in serving.scrape() if f"{WRITES}_total" in series]
        assert "syscalls:sys_enter_write is hit too often" in serving.log.read_text()
        # A storm may have left the CPUs sampled for a while.
        exact = "pmuscope_exact_seconds_total"
        wait_for(lambda: serving.scrape()[exact] < serving.scrape()[exact], "exact counting")
        assert (syncs_after_500_more(), available(SYNCS, "")) == (1000, 1)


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
