"""A runtime's hostile memory costs it only its script frames, and an unknown one gets a note."""

import pytest

from support.host.cgroups import FOLLOW, own_cgroup
from support.host.http import get
from support.host.processes import wait_for
from support.product.always_on import debug_url, page_of
from support.product.exporter import exporter
from support.product.planted import false_python, faults_of_line, ready, tell
from support.product.profiles import notes_with

NOTE = (
    "Some stacks have only native frames, because CPython 3.99 is not supported; "
    "pmuscope reads CPython 3.10 to 3.14."
)


@pytest.mark.parametrize(
    ("damage", "chain"),
    [
        ("none", "^python3;xxxx$"),
        ("frame cycle", r"^python3;\[cut short\](;xxxx){256}$"),
        ("thread cycle", "^python3;_start;.*;main;touch$"),
        ("wild frame", "^python3;_start;.*;main;touch$"),
        ("wild code", r"^python3;\[unknown\] in Python code$"),
        ("endless name", "^python3;x{1024}$"),
        ("escape", r"^python3;\?\[2J$"),
    ],
)
def test_every_fault_is_still_counted(tmp_path, damage, chain):
    with ready(false_python(tmp_path)) as program:
        _, stacks = faults_of_line(program, damage)
    assert stacks.count(chain) >= 20, stacks


def test_an_unknown_release_has_native_frames_and_one_note_everywhere(tmp_path):
    program = false_python(tmp_path, "-DVERSION=0x036300f0")
    with ready(program) as running:
        result, stacks = faults_of_line(running, "none", is_walked=False)
    assert stacks.count(r"^python3;\[CPython 3.99 is not supported\];_start;.*;main;touch$") >= 20
    assert notes_with(result, "native frames") == [NOTE]

    with (
        exporter("--profile", "--overhead.budget=off", FOLLOW) as served,
        own_cgroup("unknown") as cgroup,
        ready(*cgroup.around(program)) as first,
        ready(*cgroup.around(program)) as second,
    ):
        for each in (first, second):
            tell(each, "compute", answer=None)
        wait_for(lambda: page_of(served, cgroup)[0] > 100, "samples")
        wait_for(lambda: page_of(served, cgroup)[1].count(";main;Py_Initialize"), "native frames")
        assert get(debug_url(served, "flamegraph", cgroup)).text.count(NOTE) == 1
        assert served.log.read_text().count(NOTE) == 1
