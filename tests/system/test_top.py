"""pmuscope top, in tmux and in a pipe."""

import os
import re
import shlex
import subprocess
import sys

import pytest

from support.host.cgroups import V1_IF_ANY, own_cgroup
from support.host.processes import wait_for
from support.product.commands import (
    HOT_WORKLOAD,
    pmuscope,
    started,
    top_frame_with,
)
from support.product.exporter import PMUSCOPE
from support.product.known_counts import (
    Between,
)

# Sets the window's title, clears the screen with a one-character escape, and is not UTF-8.
HOSTILE_NAME = b"\x1b]2;X\x07\xc2\x9b2J\n\xffz"
SHOWN_NAME = "?]2;X??2J?\ufffdz"

# A cgroup's row ends with this whenever other work on the host makes it wait.
CAUSE = r"(?:  waits: [^\n]*)?"
# Room for the cgroup's whole name beside the longest cause, and for all that a busy host runs.
WIDE = ("-x", "200", "-y", "2000")

HIERARCHY = f"--path.cgroupfs={V1_IF_ANY}"

# Wakes 200 times a second and uses little CPU.
SLEEPER = f"""
import time
open("/proc/self/comm", "wb").write({HOSTILE_NAME!r})
print(flush=True)
while True:
    time.sleep(0.005)
"""


@pytest.fixture(scope="module")
def scene():
    """A cgroup with a busy process and a sleeper. Yields its path and their pids."""
    with (
        own_cgroup("\x1b[7m-with-a-very-long-name", V1_IF_ANY) as cgroup,
        started(*cgroup.around("nice", HOT_WORKLOAD, "time", "600000")) as busy,
        started(*cgroup.around(sys.executable, "-c", SLEEPER)) as sleeper,
    ):
        sleeper.stdout.readline()
        yield cgroup.path.replace("\x1b", "?"), busy.pid, sleeper.pid


class Tmux:
    def __init__(self, directory):
        self.socket = directory / "socket"
        self.raw = directory / "raw"

    def __call__(self, *arguments):
        command = ["tmux", "-u", "-f", os.devnull, "-S", self.socket, *arguments]
        return subprocess.run(command, capture_output=True, text=True, check=True).stdout

    def wait_for(self, pattern):
        """Returns the screen once it matches."""
        matches = re.compile(pattern, re.DOTALL).search
        try:
            return wait_for(lambda: matches(self("capture-pane", "-p")), pattern).string
        except TimeoutError:
            print(self("capture-pane", "-p").rstrip())
            raise


@pytest.fixture
def tmux(tmp_path, scene):
    """A tmux server of its own, showing top."""
    top = shlex.join([str(PMUSCOPE), "top", "--interval=250ms", HIERARCHY])
    # Newer releases of pytest load readline, which exports a size that would override the window's.
    top = f"env -u LINES -u COLUMNS {top}"
    script = f"read line; LC_ALL=C.UTF-8 {top}; echo status $?; stty -a; sleep 600"
    server = Tmux(tmp_path)
    server("new-session", "-d", *WIDE, "sh", "-c", f"trap : INT; {script}")
    try:
        server("pipe-pane", f"cat >{server.raw}")
        server("send-keys", "Enter")
        server.wait_for("hot_workload")
        yield server
    finally:
        server("kill-server")


def test_keys_sort_and_hide_the_processes(tmux, scene):
    path, busy, sleeper = scene
    under_cgroup = re.escape(path) + CAUSE + r"\n[^\n]* {} [^\n]*\n[^\n]* {} "
    tmux.wait_for(">CPU%.*" + under_cgroup.format(busy, sleeper))
    tmux("send-keys", "r")
    tmux.wait_for("<CPU%.*" + under_cgroup.format(sleeper, busy))
    tmux("send-keys", "r", "s")
    tmux.wait_for(">SWITCH/s")
    tmux("send-keys", "Left", "p")
    assert "hot_workload" not in tmux.wait_for(rf"\A(?!.* {busy} ).*>FAULT/s.*{re.escape(path)}")


def test_it_follows_the_windows_size(tmux, scene):
    path = scene[0]
    tmux("send-keys", "p")
    tmux("resize-window", "-x", "80", "-y", "150")
    screen = tmux.wait_for(r" \.\.\.\S+" + re.escape(path[-8:]) + r"\n.*q quit[^\n]*\n\Z")
    assert len(screen.splitlines()) == 150
    tmux("resize-window", "-x", "100", "-y", "5")
    tmux.wait_for(r"\Apmuscope top[^\n]*\n[^\n]*CPU%[^\n]*\n[^\n]*\(node\)\n[^\n]+\nq quit")
    tmux("send-keys", "Down")
    tmux.wait_for(r"\A(?!.*\(node\)).*q quit")
    tmux("resize-window", "-x", "3", "-y", "1")
    tmux("send-keys", "Home")
    tmux("resize-window", *WIDE)
    tmux.wait_for(r"\(node\).*" + re.escape(path))


@pytest.mark.parametrize("key", ["q", "C-c"])
def test_names_never_steer_the_terminal_and_it_is_left_as_it_was(tmux, key):
    tmux.wait_for(re.escape(SHOWN_NAME))
    tmux("send-keys", key)
    screen = tmux.wait_for("status 0.* icanon.* echo ")
    assert "CGROUP" not in screen
    raw = wait_for(lambda: re.search(b"status 0", tmux.raw.read_bytes()), "all output").string
    assert b"]2;X" in raw
    for sequence in (b"\x1b]", b"\x07", b"\x9b", b"\xff", b"-\x1b[7m"):
        assert sequence not in raw


def test_a_pipe_gets_plain_snapshots(scene):
    run = pmuscope("top", "-n2", "--interval=100ms", HIERARCHY)
    assert run.returncode == 0, run.stderr
    assert run.stdout.count("CGROUP / PROCESS") == 2
    assert all(line.isprintable() for line in run.stdout.split("\n"))


def rates_in_a_frame(scene, interval):
    """The CPU% and the switches a second of the cgroup, the busy process and the sleeper."""
    path, busy, sleeper = scene
    endings = [re.escape(f" {busy}   hot_workload"), re.escape(f" {sleeper}   {SHOWN_NAME}")]
    patterns = [f"^.*{ending}$" for ending in (re.escape(path) + CAUSE, *endings)]
    frame = top_frame_with(patterns, f"--interval={interval}", HIERARCHY)
    assert all(line.isprintable() for line in frame.split("\n"))
    rows = (re.search(pattern, frame, re.M)[0].replace(",", "").split() for pattern in patterns)
    return [(float(row[0]), float(row[6])) for row in rows]


def test_a_cgroups_row_is_the_sum_of_its_processes(scene):
    group, spinning, sleeping = rates_in_a_frame(scene, "500ms")
    assert group[0] + group[1] > 0
    # Each of the three is rounded, CPU% to a tenth and switches to a whole number.
    assert group[0] == pytest.approx(spinning[0] + sleeping[0], abs=0.151)
    assert group[1] == pytest.approx(spinning[1] + sleeping[1], abs=1.51)


@pytest.mark.accuracy
def test_the_rates_are_true(scene):
    _, spinning, sleeping = rates_in_a_frame(scene, "2s")
    # A running thread's time is up to a tick old at each end of the two seconds.
    assert spinning[0] == Between(80, 101)
    assert sleeping[1] == Between(150, 210)


@pytest.mark.unprivileged
@pytest.mark.parametrize("flag", ["--sort=size", "--interval=1ms", "--iterations=0"])
def test_a_bad_flag_is_named(flag):
    run = pmuscope("top", flag)
    assert run.returncode == 2
    assert flag.partition("=")[0] in run.stderr
