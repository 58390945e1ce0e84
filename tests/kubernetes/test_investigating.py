"""The commands that docs/investigating.md gives for `kubectl exec`."""

import gzip
import json
import os
import re
import subprocess

from support.product.documented import code_under
from support.shipping import cluster_node
from support.shipping.release import installed

# Each round grows a string, which takes page faults in bash and libc.
LOAD = "while :; do (printf -v text %1000000s); done"


def test_the_documented_commands_name_the_code_and_bring_back_files(cluster, tmp_path):
    environment = {
        "PATH": os.environ["PATH"],
        "HOME": str(cluster.directory),
        "KUBECONFIG": str(cluster.kubeconfig),
        "NODE": cluster_node.NAME,
        "CGROUP": "/system.slice/cart.service",
        "EVENT": "page-faults",  # the node has no PMU
    }
    with installed(cluster, 2, "--set=hostPID=true,symbolCapabilities=true") as release:
        release.wait_until_ready()
        cluster.node.run(f"systemd-run --unit=cart bash -c '{LOAD}'")
        try:
            script = code_under("investigating.md", "Through kubectl exec")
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
