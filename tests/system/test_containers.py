"""--containers.socket, against a made-up engine. The kubernetes suite has a real one."""

import contextlib
import http.server
import json
import queue
import socketserver
import threading

from support.host.cgroups import FOLLOW, own_cgroup
from support.host.processes import output_of, wait_for
from support.product.commands import WORKLOAD, pmuscope
from support.product.exporter import exporter, total
from support.product.known_counts import (
    faults_of,
)

FIRST, SECOND = "a" * 64, "b" * 64
STRANGE = 'shop"\\\n'
LISTED = {
    "Id": FIRST,
    "Names": ["/shop-web-1"],
    "Image": "web:1",
    "ImageID": "sha256:" + "e" * 64,
    "Command": "serve --password=hunter2",
    "Labels": {"com.docker.compose.project": STRANGE, "com.docker.compose.service": "web"},
}
STARTED = {
    "Type": "container",
    "Action": "start",
    "Actor": {"ID": SECOND, "Attributes": {"name": "eager_turing", "image": "jobs/report:7"}},
}


@contextlib.contextmanager
def engine(path):
    """Gives the queue of its events."""
    events = queue.Queue()

    class Handler(http.server.BaseHTTPRequestHandler):
        def do_GET(self):
            self.send_response_only(200)
            self.end_headers()
            if self.path == "/containers/json":
                self.wfile.write(json.dumps([LISTED]).encode())
            else:
                for event in iter(events.get, None):
                    self.wfile.write(json.dumps(event).encode() + b"\n")

    with socketserver.ThreadingUnixStreamServer(str(path), Handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        try:
            yield events
        finally:
            # In the other order the exporter could come back for a stream that nothing ends.
            server.shutdown()
            events.put(None)
            path.unlink()


def faults(serving, workload):
    return total(serving.scrape(), "pmuscope_cgroup_page_faults_total", f'workload="{workload}"')


def test_names_come_and_stay_however_the_engine_comes_and_goes(tmp_path):
    socket = tmp_path / "docker.sock"
    web = 'shop\\"\\\\\\n/web'
    with (
        exporter(FOLLOW, f"--containers.socket=unix://{socket}") as serving,
        own_cgroup("c") as top,
    ):
        first, second = (top.child(f"docker-{each}.scope") for each in (FIRST, SECOND))
        wait_for(lambda: "No such file" in serving.log.read_text(), "the warning")
        with engine(socket) as events:
            events.put(STARTED)
            # The exporter says this once it has read the list and applied an event.
            wait_for(lambda: "watching containers again" in serving.log.read_text(), "the watch")
            assert serving.log.read_text().count("No such file") == 1
            output_of(WORKLOAD, second.join, "faults=3000")
            assert faults(serving, "jobs/report") == faults_of(3000)
        output_of(WORKLOAD, first.join, "faults=5000")
        assert faults(serving, web) == faults_of(5000)
        scrape = serving.scrape()
        assert total(scrape, "pmuscope_cgroup_info", 'image="web:1",revision="web:1"') == 1
        assert "hunter2" not in "".join(scrape) + serving.log.read_text()


def test_check_and_top_say_why_a_socket_is_of_no_use(tmp_path):
    for command in (["check", "--web.listen-address=127.0.0.1:0"], ["top", "--iterations=1"]):
        result = pmuscope(*command, f"--containers.socket={tmp_path}/none")
        (line,) = result.stderr.splitlines()
        assert result.returncode == 1
        assert f"{tmp_path}/none" in line and "No such file" in line and "podman.socket" in line
