"""The alerts about the exporter itself: for each, the nodes that fire beside some that must not."""

from fleet import alert, selector


def on(instance, name, values, job="node-agents", **labels):
    return {"series": selector(name, {"job": job, "instance": instance} | labels), "values": values}


def check(ruler, name, series, firing_by_minute):
    """`firing_by_minute` holds the instance, summary and description of every alert."""
    checks = [
        {
            "eval_time": f"{minute}m",
            "alertname": name,
            "exp_alerts": [
                alert(name, {"instance": instance, "severity": "warning"}, summary, description)
                for instance, summary, description in firing
            ],
        }
        for minute, firing in firing_by_minute.items()
    ]
    ruler.test({"interval": "1m", "input_series": series, "alert_rule_test": checks})


def test_down(ruler):
    series = [
        on("dead", "up", "1x9 0x90"),
        on("dead", "pmuscope_build_info", "1x9 stale"),
        on("never-started", "up", "0x100", job="monitoring/pmuscope"),
        on("restarted", "up", "1x15 0x2 1x90"),
        on("restarted", "pmuscope_build_info", "1x15 stale _ _ 1x90"),
        on("removed", "up", "1x9 stale"),
        on("removed", "pmuscope_build_info", "1x9 stale"),
        on("another-program", "up", "1x9 0x90"),
    ]
    firing = [
        (
            instance,
            f"pmuscope on {instance} does not answer.",
            "Its scrapes fail, so no regression on this node can be seen.",
        )
        for instance in ("never-started", "dead")
    ]
    check(ruler, "PmuscopeDown", series, {9: firing[:1], 18: firing, 100: firing})


def test_no_hardware_counters(ruler):
    name = "pmuscope_event_available"
    series = [
        on("vm", name, "0x20", event="cycles", reason="no_pmu"),
        on("vm", name, "0x20", event="dtlb_walks", reason="no_pmu"),
        on("vm", name, "1x20", event="page_faults"),
        on("metal", name, "1x20", event="cycles"),
        on("metal", name, "0x20", event="dtlb_walk_cycles", reason="not_supported"),
    ]
    firing = (
        "vm",
        "pmuscope on vm lacks hardware counters that the alerts need.",
        "Not counted: cycles (no_pmu) dtlb_walks (no_pmu). Software events are still counted.",
    )
    check(ruler, "PmuscopeNoHardwareCounters", series, {10: [], 20: [firing]})


def test_a_cluster_with_no_pmu_gets_one_notice(ruler):
    name = "pmuscope_event_available"
    series = [
        on(instance, name, "0x20", event=event, reason="no_pmu", cluster="cloud")
        for instance in ("vm-1", "vm-2")
        for event in ("cycles", "dtlb_walks")
    ]
    series.append(on("metal", name, "1x20", event="cycles", cluster="own"))
    notice = alert(
        "PmuscopeNoPMU",
        {"cluster": "cloud", "severity": "info"},
        "No node of cloud has hardware counters.",
        "TLBMissRegression and IPCRegression cannot fire."
        " The alerts on contention, page faults and shootdowns need no hardware counters.",
    )
    checks = [
        {"eval_time": "20m", "alertname": "PmuscopeNoPMU", "exp_alerts": [notice]},
        {"eval_time": "20m", "alertname": "PmuscopeNoHardwareCounters", "exp_alerts": []},
    ]
    ruler.test({"interval": "1m", "input_series": series, "alert_rule_test": checks})


def test_low_coverage(ruler):
    def node(instance, cpu_seconds, walks, extra, **target):
        yield on(instance, "pmuscope_node_cpu_seconds_total", f"0+{cpu_seconds}x30", **target)
        for group, (event, counted) in enumerate([("dtlb_walks", walks), ("branches", extra)]):
            labels = target | {"exported_group" if target else "group": str(group)}
            yield on(instance, "pmuscope_event_info", "1x30", event=event, **labels)
            name = "pmuscope_node_counted_seconds_total"
            yield on(instance, name, f"0+{counted}x30", **labels)

    series = [
        *node("starved", 100, 2, 100),
        *node("multiplexed", 100, 25, 25),
        *node("only-an-extra-group-starved", 100, 100, 0),
        *node("idle", 0.1, 0, 0),
        *node("starved-in-a-group", 100, 2, 100, group="production"),
        *node("an-extra-group-starved-in-a-group", 100, 100, 0, group="production"),
    ]
    text = "They cover 2% of the CPU time, where the regression alerts need 10%."
    firing = [
        (name, f"Hardware counters on {name} are rarely scheduled.", text)
        for name in ("starved", "starved-in-a-group")
    ]
    check(ruler, "PmuscopeLowCoverage", series, {10: [], 30: firing})


def test_overflow(ruler):
    name = "pmuscope_overflow_total"
    series = [
        on("once", name, "0x5 7x60", table="process"),
        on("once", name, "0x65", table="cgroup"),
        on("still-full", name, "3x65", table="cgroup"),
        on("still-full", "pmuscope_cgroup_cpu_seconds_total", "0+9x65", cgroup="(other)"),
        on("sampling", name, "0x65", table="cgroup"),
        on("sampling", "pmuscope_cgroup_cpu_seconds_total", "0+1x65", cgroup="(other)"),
        on("long-ago", name, "5x65", table="cgroup"),
        on("long-ago", "pmuscope_cgroup_cpu_seconds_total", "9x65", cgroup="(other)"),
    ]
    firing = [
        (
            instance,
            f"pmuscope on {instance} has reached a limit on cgroups, processes or threads.",
            "Some work is summed under (other), where no alert sees it."
            f" Overflows since the start: {overflows}.",
        )
        for instance, overflows in [
            ("still-full", "3 (cgroup table)"),
            ("once", "7 (process table)"),
        ]
    ]
    check(ruler, "PmuscopeOverflow", series, {5: [], 25: firing, 60: firing[:1]})
