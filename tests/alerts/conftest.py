"""Plays the demo's scene once, with an Alertmanager and a webhook, for all tests here."""

import contextlib
import http.server
import json
import shutil
import threading
from dataclasses import dataclass
from pathlib import Path

import pytest
import scene

from support.host.http import get
from support.host.processes import free_port, running, wait_for
from support.monitoring.prometheus import Prometheus


@contextlib.contextmanager
def webhook(received):
    class Handler(http.server.BaseHTTPRequestHandler):
        def do_POST(self):
            body = self.rfile.read(int(self.headers["Content-Length"]))
            received.extend(json.loads(body)["alerts"])
            self.send_response(200)
            self.end_headers()

    with http.server.HTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}"
        server.shutdown()


@contextlib.contextmanager
def alertmanager(directory, url):
    config = {
        "route": {"receiver": "hook", "group_by": ["..."], "group_wait": "0s"},
        "receivers": [{"name": "hook", "webhook_configs": [{"url": url}]}],
    }
    (directory / "config.yml").write_text(json.dumps(config))
    address = f"127.0.0.1:{free_port()}"
    # Debian's build reads its templates from /usr/share, and the package is only unpacked.
    program = Path(shutil.which("prometheus-alertmanager"))
    with_templates = 'mount --bind "$0" /usr/share && exec "$@"'
    command = [
        *("unshare", "--map-root-user", "--mount", "sh", "-c", with_templates),
        program.parents[1] / "share",
        program,
        f"--config.file={directory}/config.yml",
        f"--storage.path={directory}",
        f"--web.listen-address={address}",
        "--cluster.listen-address=",
    ]
    with running(command, directory / "log"):
        ready = f"http://{address}/-/ready"
        wait_for(lambda: get(ready).text, "Alertmanager")
        yield address


@dataclass
class Played:
    prometheus: Prometheus
    before: list
    """The alerts that reached the webhook before the regression."""
    received: list


@pytest.fixture(scope="session")
def played(tmp_path_factory):
    received = []
    with (
        webhook(received) as url,
        alertmanager(tmp_path_factory.mktemp("alertmanager"), url) as address,
        scene.in_guest() as stage,
        scene.watching(stage, address) as server,
    ):
        scene.wait_for_baseline(server)
        before = list(received)
        stage.regress()
        wait_for(
            lambda: any(alert["labels"].get("tlb") == "data" for alert in received),
            "TLBMissRegression at the webhook",
            240,
        )
        yield Played(server, before, received)
