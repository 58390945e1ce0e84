"""The dashboards' figures by revision, which the guest of the alerts suite has none of."""

from fleet import Cgroup, Fleet, expect, series

from support.monitoring.boards import BOARDS, interpolate, panel_titled

CHOICES = {
    "workload": "api",
    "workload_a": "api",
    "workload_b": "api",
    "revision_a": "r1",
    "revision_b": "r2",
    "requests_a": 'requests_total{version="1"}',
    "requests_b": 'requests_total{version="2"}',
    "__range": "10m",
    "__interval": "1m",
    "__rate_interval": "4m",
}


def shows(name, title, column, value, **row):
    """A check that one row of a panel has this value."""
    query = panel_titled(BOARDS[name], title)["targets"][column]["expr"]
    difference = f"abs(({interpolate(BOARDS[name], query, CHOICES)}) / {value} - 1)"
    return expect(f"{difference} < 1e-3", 20, row)


def test_revisions_side_by_side(ruler):
    cgroups = [
        Cgroup("api", cpus=2, ipc=2, dtlb=1),
        Cgroup("api", cpus=1, ipc=1, itlb=0.3, dtlb=3, revision="r2"),
        Cgroup("another", dtlb=50),
    ]
    inputs = list(Fleet(cgroups, 20, noise=0).series())
    for version, per_second in [("1", 1000), ("2", 100)]:
        counts = [per_second * 60 * minute for minute in range(21)]
        inputs.append(series("requests_total", {"version": version}, counts))
    checks = [
        shows("workload", "dTLB walks", 0, 1, line="app r1"),
        shows("workload", "dTLB walks", 0, 3, line="app r2"),
        shows("compare", "Per 1,000", 2, 3, event="dtlb_walks"),
        shows("compare", "Per operation", 0, 2e6, event="CPU nanoseconds"),
        shows("compare", "Per operation", 1, 1e7, event="CPU nanoseconds"),
        shows("compare", "Per operation", 2, 2.5, event="instructions"),
        shows("compare", "Derived", 0, 3, figure="GHz"),
    ]
    ruler.test({"interval": "1m", "input_series": inputs, "promql_expr_test": checks})
