"""pmuscope hot names JIT code from perf maps and jitdump files, or says why it cannot."""

import time

import pytest

from support.product.planted_python import PRELUDE, PYTHON
from support.product.profiles import (
    assert_planted,
    faults_of,
    faults_to_next_pause,
    in_container,
    notes_with,
    paused,
    samples,
)


def python(script, *flags):
    """The page faults of a script that has its own pids, and its own /tmp for maps and dumps."""
    # Its /tmp ends with it, unless hot has seen it by then.
    command = [PYTHON, "-c", f"{PRELUDE}pause()\n{script}"]
    return faults_of(*in_container('"$@"'), "sh", *command, flags=flags)[0]


def faults_in(result, name):
    return samples(result["functions"], name)


@pytest.mark.parametrize(
    ("make", "cause"),
    [
        ("mkfifo $map", "not a regular file"),
        ("ln -s /dev/zero $map", "not a regular file"),
        ("echo 0 7fffffffffff forged >$map; chown 4321 $map", "of the process's user"),
        ("truncate -s 1T $map", "above the limit of 128 MiB"),
    ],
    ids=["fifo", "link", "another user's", "huge"],
)
def test_a_bad_jit_map_is_refused(make, cause):
    result = python(f"os.system('map=/tmp/perf-$PPID.map; {make}'); touch(compiled(), 5000)")
    rows = [row for row in result["functions"] if row["source"] == "JIT code"]
    assert [(row["name"], row["samples"]) for row in rows] == [("[unknown]", 5000)]
    assert len(notes_with(result, cause)) == 1, result["notes"]


def test_code_replaced_in_a_perf_map_is_named_only_where_the_map_can_tell():
    # A sample has hot read the map's size again, if it has not done so for 20 ms. That one sample
    # may come before or after hot knows of the later name.
    script = """
start = compiled()
listed(start, "earlier"); touch(start, 10000); pause()
listed(start, "later"); time.sleep(0.02); touch(start, 1); pause()
touch(start, 5000)
"""
    result = python(script)
    assert faults_in(result, "earlier") == 0
    assert_planted(faults_in(result, "later"), 5000, most_extra=1)
    assert samples(result["sources"], "JIT code") == 15_001
    assert len(notes_with(result, "cannot tell which was there when")) == 1


def test_code_replaced_in_a_jitdump_is_named_by_time_and_can_be_listed():
    script = """
dump()
start, records = compiled(), []
for name, count in ((b"earlier", 15000), (b"later", 5000)):
    time.sleep(0.02); records.append(load(start, name)); touch(start, count)
dump(*records, b"half a record")
"""
    result = python(script, "--annotate")
    assert (faults_in(result, "earlier"), faults_in(result, "later")) == (15_000, 5000)
    first = result["regions"][0]["instructions"][0]
    assert (first["text"].split(), first["samples"]) == (["movb", "$0x1,", "(%rdi)"], 15_000)
    assert len(notes_with(result, ".dump ends within a record")) == 1


def test_the_jit_code_of_a_running_process_is_listed_from_its_memory():
    script = 'start = compiled(); listed(start, "loop"); pause(); touch(start, 5000); pause()'
    own_tmp = ("unshare", "--mount", "sh", "-ec", 'mount -t tmpfs tmpfs /tmp; exec "$@"', "sh")
    with paused(*own_tmp, PYTHON, "-c", PRELUDE + script) as target:
        result, _ = faults_to_next_pause(target, "--annotate")
    region = result["regions"][0]
    assert (region["name"], region["instructions"][0]["text"].split()[0]) == ("loop", "movb")
    assert region["instructions"][0]["samples"] == 5000


def test_a_map_that_is_older_than_the_process_is_ignored():
    script = (
        f"started = {time.time()}"
        + """
start = compiled(); listed(start, "stale")
os.utime(f"/tmp/perf-{os.getpid()}.map", (0, started - 5))
touch(start, 5000)
"""
    )
    result = python(script)
    assert (faults_in(result, "stale"), samples(result["sources"], "JIT code")) == (0, 5000)
    assert len(notes_with(result, "is older than the process")) == 1


def test_a_child_has_its_parents_jit_code():
    script = """
start = compiled(); listed(start, "inherited")
os.wait() if os.fork() else touch(start, 5000)
"""
    assert faults_in(python(script), "inherited") == 5000


def test_code_in_a_mapped_file_that_is_not_elf_is_named_from_the_map():
    script = """
with open("/tmp/library.dll", "wb+") as file:
    file.truncate(4096); start = compiled(file.fileno())
listed(start, "precompiled"); touch(start, 5000)
"""
    assert faults_in(python(script), "precompiled") == 5000


def test_many_workers_without_a_map_share_one_note():
    script = """
start = compiled()
for number in range(300):
    if os.fork() == 0: touch(start, 300); os._exit(0)
    os.wait()
    if number % 100 == 99: pause()
"""
    (note,) = notes_with(python(script), "is missing")
    assert " is missing" in note and note.endswith("The same holds for 299 more.")
