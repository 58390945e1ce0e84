"""A real Alertmanager, and a webhook for it to call."""

import contextlib
import http.server
import json
import shutil
import threading
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from support.host.http import get
from support.host.processes import free_port, running, wait_for


@contextlib.contextmanager
def webhook(received: list[Any]) -> Iterator[str]:
    class Handler(http.server.BaseHTTPRequestHandler):
        def do_POST(self) -> None:
            body = self.rfile.read(int(self.headers["Content-Length"]))
            received.extend(json.loads(body)["alerts"])
            self.send_response(200)
            self.end_headers()

    with http.server.HTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}"
        server.shutdown()


@contextlib.contextmanager
def alertmanager(directory: Path, url: str) -> Iterator[str]:
    config = {
        "route": {"receiver": "hook", "group_by": ["..."], "group_wait": "0s"},
        "receivers": [{"name": "hook", "webhook_configs": [{"url": url}]}],
    }
    (directory / "config.yml").write_text(json.dumps(config))
    address = f"127.0.0.1:{free_port()}"
    # Debian's build reads its templates from /usr/share, and the package is only unpacked.
    program = Path(shutil.which("prometheus-alertmanager") or "")
    with_templates = 'mount --bind "$0" /usr/share && exec "$@"'
    command: list[str | Path] = [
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
