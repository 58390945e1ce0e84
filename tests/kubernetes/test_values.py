"""The chart's values other than the defaults, on the cluster."""

import json
import ssl

import pytest

from support.host.http import get
from support.host.processes import wait_for
from support.product.exporter import parse_exposition, total
from support.shipping.chart import CHART, CI_VALUES, render
from support.shipping.release import NAMESPACE, exporter_credentials, installed


@pytest.mark.parametrize("values", CI_VALUES, ids=lambda path: path.stem)
def test_the_api_server_accepts_each_example(cluster, values):
    # The Prometheus Operator's own kinds are not installed.
    manifests = [m for m in render(f"--values={values}") if "coreos" not in m["apiVersion"]]
    assert manifests
    cluster.apply(*manifests, dry_run="server")


def test_at_debians_paranoid_level_the_log_names_the_value_to_set(cluster):
    with installed(cluster, 3) as release:

        def termination():
            status = release.container_status()
            return status and {**status["state"], **status["lastState"]}.get("terminated")

        ended = wait_for(termination, "the exporter to give up", 300)
    assert ended["exitCode"] == 1
    assert "legacyCapabilities=true" in ended["message"]


@pytest.fixture(scope="module")
def profiling(cluster):
    """A release with every added privilege, and TLS."""
    web = "tls_server_config: {cert_file: certificate.pem, key_file: key.pem}"
    files = [f"--from-file={cluster.directory}/{name}.pem" for name in ("certificate", "key")]
    secret = ("secret", "generic", "web", f"--from-literal=web.yml={web}", *files)
    cluster.kubectl(f"--namespace={NAMESPACE}", "create", *secret)
    options = (f"--values={CHART}/ci/profiling-values.yaml", "--set=webConfig.secretName=web")
    options += ("--set=tracefs.enabled=true", "--set=config.events=default\\,task:task_newtask")
    with installed(cluster, 3, *options) as release:
        release.wait_until_ready()
        yield release


def scrape_with_tls(cluster, release):
    context = ssl.create_default_context(cafile=cluster.directory / "certificate.pem")
    context.check_hostname = False
    url = f"https://{release.wait_until_ready()}:19468/metrics"
    return parse_exposition(get(url, tls=context).text)


def test_legacy_capabilities_are_enough_there_and_a_secret_turns_on_tls(cluster, profiling):
    assert "pmuscope_node_page_faults_total" in scrape_with_tls(cluster, profiling)
    # 2 is DAC_READ_SEARCH, which stays for the sake of rotated keys.
    assert exporter_credentials(cluster) == (65534, {"BPF", "PERFMON", "SYS_ADMIN", "2"})


def test_a_value_mounts_tracefs_for_a_tracepoint(cluster, profiling):
    cluster.node.run("systemd-run --wait --unit=forks bash -c 'for i in {1..50}; do (:); done'")
    samples = scrape_with_tls(cluster, profiling)
    forks = total(samples, "pmuscope_cgroup_task_task_newtask_total", "/forks.service")
    assert 50 <= forks < 60


def test_stat_and_hot_see_a_process_outside_the_pod(cluster, profiling):
    cluster.node.run("systemd-run --unit=spin bash -c 'while :; do : </dev/null; done'")
    try:
        pid = cluster.node.run("systemctl show --value --property=MainPID spin").strip()
        counts = json.loads(profiling.exec("stat", "--duration=1s", "--json", f"--pid={pid}"))
        cgroup = "--cgroup=/system.slice/spin.service"
        report = json.loads(profiling.exec("hot", "--duration=5s", "--json", cgroup))
    finally:
        cluster.node.run("systemctl stop spin")
    assert counts["events"]["cpu_seconds"]["value"] > 0
    functions = {row["name"] for row in report["functions"]}
    assert "execute_command_internal" in functions
    assert any(name.startswith(("do_sys", "kmem_cache_")) for name in functions), "no kernel symbol"
