"""`helm upgrade` from the last release's chart, with its example values."""

import json
import re

from support.product.exporter import scrape
from support.product.surface import LAST_RELEASE
from support.shipping.artifacts import IMAGE
from support.shipping.chart import CHART
from support.shipping.release import NAMESPACE, installed

OLD = LAST_RELEASE / "chart"
(OLD_CHART,) = OLD.glob("*.tgz")
OLD_IMAGE = "localhost/" + OLD_CHART.stem.replace("-", ":")


def operators_kind(kind):
    """The Operator's name for it, with any content."""
    plural = f"{kind.lower()}s"
    schema = {"openAPIV3Schema": {"type": "object", "x-kubernetes-preserve-unknown-fields": True}}
    return {
        "apiVersion": "apiextensions.k8s.io/v1",
        "kind": "CustomResourceDefinition",
        "metadata": {"name": f"{plural}.monitoring.coreos.com"},
        "spec": {
            "group": "monitoring.coreos.com",
            "scope": "Namespaced",
            "names": {"kind": kind, "plural": plural},
            "versions": [{"name": "v1", "served": True, "storage": True, "schema": schema}],
        },
    }


def tlb_factor(cluster):
    groups = cluster.get(f"--namespace={NAMESPACE}", "prometheusrule", "pmuscope")["spec"]["groups"]
    rule = next(r for g in groups for r in g["rules"] if r.get("alert") == "TLBMissRegression")
    return re.search(r"baseline\S+ > (\S+)", rule["expr"])[1]


def test_it_keeps_the_values_and_takes_a_new_threshold(cluster):
    cluster.apply(operators_kind("PrometheusRule"), operators_kind("PodMonitor"))
    cluster.kubectl("wait", "--for=condition=Established", "--all", "customresourcedefinitions")
    # This build's program stands in for the old one, which would take minutes to compile.
    if OLD_IMAGE != IMAGE:
        cluster.node.run(f"ctr -n k8s.io images tag {IMAGE} {OLD_IMAGE}")
    values = f"--values={OLD}/ci/operator-values.yaml"
    with installed(cluster, 3, values, chart=OLD_CHART) as release:
        release.wait_until_ready()
        assert tlb_factor(cluster) == "2"
        upgrade = ("upgrade", f"--namespace={NAMESPACE}", "pmuscope", str(CHART), "--reuse-values")
        cluster.helm(*upgrade, "--set=rules.thresholds.walkFactor=3.5")
        assert tlb_factor(cluster) == "3.5"

        release.kubectl("rollout", "status", "--timeout=5m", "daemonset/pmuscope")
        samples = scrape(f"http://{release.wait_until_ready()}:19468")
        (pod,) = json.loads(release.kubectl("get", "pods", "--output=json"))["items"]
        assert pod["spec"]["containers"][0]["image"] == IMAGE
        assert pod["spec"]["priorityClassName"] == "system-node-critical"
        assert samples["pmuscope_node_page_faults_total"] > 0
        assert any('event="dtlb_walk_cycles"' in series for series in samples), "config.events"
