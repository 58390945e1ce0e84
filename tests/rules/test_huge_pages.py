"""What the TLB alert's text says of huge pages."""

from fleet import Cgroup, Fleet, Node, alert, step

AT = 120
ROSE = (
    "On GenuineIntel-6-8F, against the workload's own past, data TLB walks per 1,000 instructions"
    " rose from 1 to 4. Instructions per cycle went from 1.5 to 1.5."
)


def test_it_says_when_they_were_lost_and_when_a_nodes_mode_changed(ruler):
    worse = {"dtlb": step(AT, 1, 4)}
    switched = Node("node-2", huge_pages_off_at=AT)
    cgroups = [
        Cgroup("lost", huge_share=step(AT, 0.9, 0.05), **worse),
        Cgroup("switched", huge_share=step(AT, 0.8, 0), node=switched, **worse),
        Cgroup("kept", huge_share=step(AT, 0.9, 0.85), **worse),
        Cgroup("moved", end=AT),
        Cgroup("moved", start=AT, dtlb=4, node=Node("node-3", huge_pages_off_at=0)),
    ]
    fell = " Its anonymous memory in huge pages fell from {}% to {}%; pmuscope pages tells why."
    mode = " The huge-page mode is never on {}, and was always where it ran before."
    endings = {
        "lost": fell.format(90, 5),
        "switched": fell.format(80, 0) + mode.format("node-2"),
        "kept": "",
        "moved": mode.format("node-3"),
    }
    labels = {"severity": "warning", "tlb": "data", "namespace": "shop", "container": "app"}
    summary = "shop/{} (app) misses the data TLB 4.0 times as often as before."
    expected = [
        alert("TLBMissRegression", labels | {"workload": name}, summary.format(name), ROSE + ending)
        for name, ending in endings.items()
    ]
    check = {"eval_time": f"{AT + 45}m", "alertname": "TLBMissRegression", "exp_alerts": expected}
    series = list(Fleet(cgroups, AT + 45, noise=0).series())
    ruler.test({"interval": "1m", "input_series": series, "alert_rule_test": [check]})
