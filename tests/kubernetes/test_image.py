"""What the Containerfile builds."""

import json
import tarfile

from support.host.processes import wait_for
from support.product.documented import code_under
from support.product.exporter import scrape
from support.shipping import cluster_node
from support.shipping.release import exporter_credentials


def test_the_image_is_small_and_has_no_program_but_ours(image):
    with tarfile.open(image) as archive:
        (manifest,) = json.load(archive.extractfile("manifest.json"))
        layers = [tarfile.TarFile(fileobj=archive.extractfile(name)) for name in manifest["Layers"]]
        files = {member.name: member.size for layer in layers for member in layer if member.isreg()}
    print(f"unpacked: {sum(files.values()) / 1e6:.1f} MB")
    assert 5e6 < sum(files.values()) < 40e6
    assert [name for name in files if "bin/" in name] == ["usr/bin/pmuscope"]
    assert "var/lib/dpkg/status.d/libssl3" in files


def test_the_manuals_podman_line_works_and_the_log_names_the_flag_it_needs(cluster):
    line = code_under("install.md", "With Podman or Docker").replace("sudo ", "")
    without_the_flag = line.replace("--detach", "--rm").replace("--cap-add SYS_ADMIN", "").strip()
    said = cluster.node.run(f"""
        echo 2 >/proc/sys/kernel/perf_event_paranoid
        podman load --quiet --input=/root/pmuscope.tar
        timeout 120 {without_the_flag} 2>&1 || true
    """)
    assert "seccomp" in said and "--cap-add SYS_ADMIN" in said, said

    cluster.node.run(line)
    try:
        assert "libpod-conmon-" in cluster.node.run("systemctl list-units --type=scope --no-legend")
        samples = wait_for(lambda: scrape(f"http://{cluster_node.ADDRESS}:19468"), "metrics", 180)
        assert samples["pmuscope_node_context_switches_total"] > 0
        assert exporter_credentials(cluster) == (65534, {"BPF", "PERFMON"})
    finally:
        cluster.node.run("podman rm --force pmuscope")
