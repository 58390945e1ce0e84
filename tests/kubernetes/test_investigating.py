"""The commands that docs/runbook.md gives for `kubectl exec`, and the always-on profile."""

import gzip
import json
import os
import re
import subprocess

import pytest

from support.host.http import get
from support.host.processes import wait_for
from support.product.always_on import stacks_on_page
from support.product.documented import code_under
from support.product.exporter import scrape
from support.shipping import cluster_node
from support.shipping.release import exporter_credentials, installed

# Each round grows a string, which takes page faults in bash and libc.
LOAD = "while :; do (printf -v text %1000000s); done"


@pytest.fixture(scope="module")
def address(cluster):
    values = "--set=profile.enabled=true,config.profile.allow-remote=true"
    with installed(cluster, 2, values) as release:
        yield release.wait_until_ready()


def start_pod(cluster, name, *command):
    """The image's own program is stripped, so the pod runs one of the node's."""
    folders = ["usr", "lib", "lib64"]
    container = {
        "name": "app",
        "image": cluster_node.BUSYBOX_IMAGE,
        "command": command,
        "securityContext": {"runAsUser": 1234},
        "resources": {"limits": {"cpu": "300m"}},
        "volumeMounts": [{"name": folder, "mountPath": f"/{folder}"} for folder in folders],
    }
    volumes = [{"name": folder, "hostPath": {"path": f"/{folder}"}} for folder in folders]
    spec = {"containers": [container], "volumes": volumes, "terminationGracePeriodSeconds": 0}
    metadata = {"name": name, "namespace": "default"}
    cluster.apply({"apiVersion": "v1", "kind": "Pod", "metadata": metadata, "spec": spec})


def test_a_python_pod_has_its_function_in_a_series(cluster, address):
    script = "def reprice():\n  while True: sum(range(1000))\nreprice()"
    start_pod(cluster, "pricer", "/usr/bin/python3", "-c", script)
    named = r'pmuscope_function_cpu_seconds_total.*pod="pricer".*function="reprice"'
    try:
        url = f"http://{address}:19468"
        wait_for(lambda: re.search(named, "\n".join(scrape(url))), "the function's series", 300)
    finally:
        cluster.kubectl("--namespace=default", "delete", "pod", "pricer")


def test_the_charts_value_gives_a_pods_function_by_name(cluster, address):
    start_pod(cluster, "spinner", "/usr/bin/bash", "-c", "while :; do :; done")
    named = (
        r'pmuscope_function_cpu_seconds_total.*pod="spinner".*function="execute_\w+",source="bash"'
    )
    try:
        url = f"http://{address}:19468"
        wait_for(lambda: re.search(named, "\n".join(scrape(url))), "a function's series", 300)
        # So far, runc's start in the pod's cgroup can have taken as much CPU time as the loop.
        since = int(cluster.node.run("date +%s")) + 1
        page = f"{url}/debug/flamegraph?namespace=default&workload=spinner&from={since}"

        def three_seconds():
            stacks = stacks_on_page(get(page).text)
            return stacks.count("") > 3e9 and stacks

        stacks = wait_for(three_seconds, "three seconds of the loop's stacks", 300)
    finally:
        cluster.kubectl("--namespace=default", "delete", "pod", "spinner")
    assert stacks.share("^bash;_start;.*;main;.*execute_command_internal") > 0.9, stacks
    assert exporter_credentials(cluster) == (65534, {"BPF", "PERFMON"})


@pytest.mark.usefixtures("address")
def test_the_documented_commands_name_the_code_and_bring_back_files(cluster, tmp_path):
    environment = {
        "PATH": os.environ["PATH"],
        "HOME": str(cluster.directory),
        "KUBECONFIG": str(cluster.kubeconfig),
        "NODE": cluster_node.NAME,
        "CGROUP": "/system.slice/cart.service",
        "EVENT": "page-faults",  # the node has no PMU
    }
    cluster.node.run(f"systemd-run --unit=cart bash -c '{LOAD}'")
    try:
        script = code_under("runbook.md", "Through kubectl exec")
        run = subprocess.run(
            ["sh", "-ec", script], cwd=tmp_path, env=environment, capture_output=True, text=True
        )
    finally:
        cluster.node.run("systemctl stop cart")
    print(run.stdout, run.stderr)
    assert run.returncode == 0, run.stderr
    assert re.search(r"/system\.slice/cart\.service(  waits: .*)?\n.* bash\n", run.stdout)
    assert re.search(r"\(monitoring/pmuscope-\w+/pmuscope\)(  waits: .*)?\n", run.stdout)
    functions = run.stderr.partition("Hottest functions")[2].partition("Shares")[0]
    assert re.search(r"\d% +[\d,]+ +(bash|libc\.so\.6) +\w+\n", functions)
    assert b"/usr/bin/bash" in gzip.decompress((tmp_path / "profile.pb.gz").read_bytes())
    assert (
        json.loads((tmp_path / "before.json").read_text())["events"]["page_faults"]["value"] > 100
    )
