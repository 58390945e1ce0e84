"""The chart's defaults: a real Prometheus finds the pod and shows counts under pods' names."""

import json
import os
import re

import pytest
import yaml

from support.host.processes import wait_for
from support.monitoring.prometheus import prometheus
from support.product.documented import code_under
from support.shipping import cluster_node
from support.shipping.chart import only, render
from support.shipping.release import exporter_credentials, installed, tracing_programs

FAULTS = 64 * 2**20 // 4096
MAKE_FAULTS = "/bin/dd if=/dev/zero of=/dev/null bs=64M count=1"
JOBS = ["pmuscope", "monitor"]


def scrape_configs(cluster):
    """The manual's scrape configuration, and what the Operator makes of the chart's PodMonitor."""
    block = code_under("install.md", "Scraping without the Operator")
    (documented,) = yaml.safe_load(block)["scrape_configs"]
    documented["kubernetes_sd_configs"][0]["kubeconfig_file"] = str(cluster.kubeconfig)

    monitor = only("PodMonitor", render("--set=prometheus.podMonitor.enabled=true"))["spec"]
    (endpoint,) = monitor["podMetricsEndpoints"]
    selected = {
        f"pod_label_{key}": text for key, text in monitor["selector"]["matchLabels"].items()
    }
    selected["pod_container_port_name"] = endpoint["port"]
    added = {"namespace": "namespace", "pod": "pod_name", "container": "pod_container_name"}

    def meta(name):
        return ["__meta_kubernetes_" + re.sub(r"\W", "_", name)]

    def snake_case(rule):
        return {re.sub("([A-Z])", r"_\1", key).lower(): value for key, value in rule.items()}

    relabelings = [
        *({"action": "keep", "source_labels": meta(k), "regex": v} for k, v in selected.items()),
        *({"source_labels": meta(name), "target_label": label} for label, name in added.items()),
        *map(snake_case, endpoint["relabelings"]),
    ]
    operator = {
        "job_name": "monitor",
        "honor_labels": endpoint["honorLabels"],
        "kubernetes_sd_configs": documented["kubernetes_sd_configs"],
        "relabel_configs": relabelings,
    }
    return [documented, operator]


@pytest.fixture(scope="module")
def release(cluster):
    with installed(cluster, 2, "--set=config.kubernetes.pod-labels=team") as running:
        running.wait_until_ready()
        yield running


@pytest.fixture(scope="module")
def server(cluster, release, prometheus_directory):
    config = {"global": {"scrape_interval": "5s"}, "scrape_configs": scrape_configs(cluster)}
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("PATH", str(prometheus_directory), prepend=os.pathsep)
        with prometheus(config) as running:
            wait_for(lambda: running.value("sum(up)") == len(JOBS), "both jobs to scrape", 180)
            yield running


@pytest.fixture(scope="module")
def deployment(cluster, server):
    cluster.kubectl("create", "namespace", "shop")
    spec = {"selector": {"matchLabels": {"team": "sales"}}, "template": pod_template("web")}
    cluster.apply(manifest("apps/v1", "Deployment", "cart", spec))
    cluster.kubectl("--namespace=shop", "rollout", "status", "--timeout=5m", "deployment/cart")
    yield
    # Even idle pods slow the emulated node down.
    cluster.node.run("rm -f /etc/kubernetes/manifests/static.json")
    cluster.kubectl("--namespace=shop", "delete", "--wait=false", "--all", "deployments,jobs")


def pod_template(container, script=None, **spec):
    container = {"name": container, "image": cluster_node.BUSYBOX_IMAGE}
    if script:
        container["command"] = ["/bin/sh", "-c", script]
    return {"metadata": {"labels": {"team": "sales"}}, "spec": {"containers": [container], **spec}}


def manifest(version, kind, name, spec):
    metadata = {"name": name, "namespace": "shop"}
    return {"apiVersion": version, "kind": kind, "metadata": metadata, "spec": spec}


def wait_for_series(server, query):
    return wait_for(lambda: server.query(query), query, 300)


def cart_pods(cluster):
    """The Deployment's pods by name, with their template's hashes."""
    pods = cluster.get("--namespace=shop", "pods", "--selector=pod-template-hash")["items"]
    return {p["metadata"]["name"]: p["metadata"]["labels"]["pod-template-hash"] for p in pods}


def info_of(server, pod, container):
    selector = f'job="pmuscope",namespace="shop",pod="{pod}",container="{container}"'
    ((labels, _),) = wait_for_series(server, f"pmuscope_cgroup_info{{{selector}}}")
    return labels


def test_two_capabilities_and_no_root_are_enough(cluster, server):
    assert exporter_credentials(cluster) == (65534, {"BPF", "PERFMON"})
    assert tracing_programs(cluster)


def test_a_deployments_page_faults_appear_under_its_names(cluster, server, deployment):
    (pod,) = cart_pods(cluster)
    info = info_of(server, pod, "web")
    assert info["image"] == cluster_node.BUSYBOX_IMAGE
    assert info["label_team"] == "sales"
    cluster.kubectl("--namespace=shop", "exec", pod, "--", *MAKE_FAULTS.split())
    for job in JOBS:
        names = f'job="{job}",namespace="shop",pod="{pod}",container="web",workload="cart"'
        query = f'pmuscope_process_page_faults_total{{{names},comm="dd"}} >= {FAULTS}'
        ((_, by_process),) = wait_for_series(server, query)
        by_container = server.value(f"pmuscope_cgroup_page_faults_total{{{names}}}")
        print(f"{FAULTS} faults made; process {by_process}, container {by_container}")
        assert by_process < FAULTS * 1.01
        # The rest are runc's, as it starts a process in the container.
        assert by_process <= by_container < FAULTS * 1.5


def test_a_script_is_named_with_the_pods_default_privileges(cluster, server, deployment):
    (pod,) = cart_pods(cluster)
    script = "echo : >/migrate.sh; /bin/sh /migrate.sh hunter2"
    cluster.kubectl("--namespace=shop", "exec", pod, "--", "/bin/sh", "-c", script)
    names = f'job="pmuscope",pod="{pod}",comm="sh",program="migrate.sh"'
    wait_for_series(server, f"pmuscope_process_page_faults_total{{{names}}} > 0")
    assert "hunter2" not in server.api("label/program/values")


@pytest.mark.parametrize("job", JOBS)
def test_the_exporters_own_names_do_not_leak_onto_the_hosts_cgroups(server, job):
    query = f'pmuscope_cgroup_cpu_seconds_total{{job="{job}",workload="kubelet.service"}}'
    ((labels, seconds),) = wait_for_series(server, query)
    assert seconds > 0
    assert labels.keys() == {"__name__", "job", "instance", "node", "cgroup", "workload"}
    assert labels["instance"] == labels["node"] == cluster_node.NAME


def test_a_rollout_keeps_the_workload_and_changes_the_revision(cluster, server, deployment):
    (old,) = cart_pods(cluster).items()
    before = info_of(server, old[0], "web")
    cluster.kubectl("--namespace=shop", "rollout", "restart", "deployment/cart")
    (new,) = wait_for(lambda: cart_pods(cluster).items() - {old}, "the new pod")
    after = info_of(server, new[0], "web")
    assert before["workload"] == after["workload"] == "cart"
    assert before["revision"] == old[1] != new[1] == after["revision"]


def test_a_job_of_two_seconds_is_named(cluster, server, deployment):
    template = pod_template("once", f"/bin/sleep 2 & {MAKE_FAULTS}; wait", restartPolicy="Never")
    cluster.apply(manifest("batch/v1", "Job", "report", {"template": template}))
    cluster.kubectl("-n", "shop", "wait", "--timeout=5m", "--for=condition=Complete", "job/report")
    (pod,) = cluster.get("--namespace=shop", "pods", "--selector=job-name=report")["items"]
    name = pod["metadata"]["name"]
    assert info_of(server, name, "once")["workload"] == "report"
    names = f'job="pmuscope",namespace="shop",pod="{name}",workload="report",comm="dd"'
    query = f"sum(pmuscope_process_page_faults_total{{{names}}}) >= {FAULTS}"
    assert wait_for_series(server, query)[0][1] < FAULTS * 1.01


def test_commands_run_in_the_pod(release, server):
    assert "serve can start" in release.exec("check", "--web.listen-address=127.0.0.1:0")
    cgroup = "--cgroup=/system.slice/kubelet.service"
    counts = json.loads(release.exec("stat", "--json", "--duration=3s", cgroup))["events"]
    assert counts["context_switches"]["value"] > 0
    assert "kubelet" in release.exec("top", "--iterations=1")
    assert "gives up its hardware counters for 20 s" in release.exec("release", "--duration=20s")
    wait_for_series(server, "pmuscope_counters_released == 1")


def test_scrapes_go_on_without_the_api_server_and_names_catch_up(cluster, server, deployment):
    faults = 'pmuscope_process_page_faults_total{job="pmuscope",comm="dd"'
    known = info_of(server, max(cart_pods(cluster)), "web")
    # The kubelet starts a static pod by itself, and reports it when it can.
    spec = pod_template("alone", f"trap exit TERM; {MAKE_FAULTS}; sleep 1d & wait")["spec"]
    static = json.dumps(manifest("v1", "Pod", "static", spec))
    cluster.stop("kube-apiserver")
    try:
        cluster.node.run(f"cat >/etc/kubernetes/manifests/static.json <<'END'\n{static}\nEND")
        ((unnamed, _),) = wait_for_series(server, f'{faults},pod=""}} >= {FAULTS}')
        assert info_of(server, known["pod"], "web") == known
    finally:
        cluster.start_api_server()

    info = info_of(server, f"static-{cluster_node.NAME}", "alone")
    assert info["cgroup"] == unnamed["cgroup"]
    counted = server.value(f'sum({faults},cgroup="{info["cgroup"]}"}})')
    assert FAULTS <= counted < FAULTS * 1.01, "a late name lost counts, or doubled them"
    assert server.value('max(changes(process_start_time_seconds{job="pmuscope"}[1h]))') == 0
