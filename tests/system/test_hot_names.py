"""pmuscope hot names code rightly, or says why it cannot."""

import json
import os
import re
import shutil
import subprocess
from pathlib import Path

import pytest

from support.host.processes import output_of, wait_for
from support.product.commands import HOT_WORKLOAD, report, share, started
from support.product.exporter import PMUSCOPE
from support.product.profiles import BASKET, FAULTS, in_container, notes_with, profile, samples

PYTHON = "/usr/bin/python3"
PLUGIN = """
void NAME(volatile char* pages, long count) { while (count--) pages[count * 4096] = 1; }
void run(char* pages, long count) { NAME(pages, count); }
"""

# Each call takes one page fault in the stub. Linkers put the stubs before the code or after it.
STUB_CALLS = r"""
#include <stdlib.h>
#include <sys/mman.h>
__attribute__((aligned(4096))) int main(void) {
  long stub;
  asm("lea labs@PLT(%%rip), %0" : "=r"(stub));
  for (long i = 0, sum = 0; i < 40000; ++i) {
    madvise((void*)(stub & -4096), 4096, MADV_DONTNEED);
    sum += labs(i);
  }
}
asm(".balign 4096");
"""

# `touch` and a plugin's `run` take one page fault for each page.
PRELUDE = r"""
import _ctypes, ctypes, mmap, os, struct, sys, time
TOUCH = bytes.fromhex("c60701 4881c700100000 48ffce 75f1 c3")
ANYTHING = mmap.PROT_READ | mmap.PROT_WRITE | mmap.PROT_EXEC
def address(memory): return ctypes.addressof(ctypes.c_char.from_buffer(memory))
def touch(function, count):
    pages = mmap.mmap(-1, count * 4096, mmap.MAP_PRIVATE)
    pages.madvise(mmap.MADV_NOHUGEPAGE)
    ctypes.CFUNCTYPE(None, ctypes.c_void_p, ctypes.c_long)(function)(address(pages), count)
def run(library, count): touch(ctypes.cast(library.run, ctypes.c_void_p).value, count)
def compiled(file=-1):
    global code
    code = mmap.mmap(file, 4096, mmap.MAP_PRIVATE, ANYTHING)
    code.write(TOUCH)
    return address(code)
def listed(start, name):
    with open(f"/tmp/perf-{os.getpid()}.map", "a") as file: print(f"{start:x} 20 {name}", file=file)
def dump(*records):
    with open(f"/tmp/jit-{os.getpid()}.dump", "ab+") as file:
        if file.tell() == 0:
            file.write(struct.pack("6I2Q", 0x4A695444, 1, 40, 62, 0, os.getpid(), 0, 0))
            file.flush()
            sys.marker = mmap.mmap(file.fileno(), 40, mmap.MAP_PRIVATE, ANYTHING)
        file.write(b"".join(records))
def load(start, name):
    body = struct.pack("2I4Q", 0, 0, start, start, len(TOUCH), 0) + name + b"\0" + TOUCH
    return struct.pack("2IQ", 0, 16 + len(body), time.monotonic_ns()) + body
"""


def python(script, *flags, contained=True):
    """The page faults of a script. A contained one has its own /tmp for maps and dumps."""
    command = [PYTHON, "-c", PRELUDE + script]
    # It waits for its first sample to be seen, as its /tmp ends with it.
    command = [*in_container('sleep 0.2; "$@"'), "sh", *command] if contained else command
    return report("hot", *FAULTS, *flags, "--", *command)


def plugin(directory, name):
    path = directory / f"lib{name}.so"
    command = ["gcc", "-shared", "-fPIC", f"-DNAME={name}", "-xc", "-", "-o", path]
    subprocess.run(command, input=PLUGIN, text=True, check=True)
    return path


def faults_in(result, name):
    return samples(result["functions"], name)


def test_two_libraries_at_one_address_get_half_each(tmp_path):
    paths = [str(plugin(tmp_path, name)) for name in ("touch_a", "touch_b")]
    script = f"""
places = set()
for path in {paths}:
    library = ctypes.CDLL(path)
    places.add(ctypes.cast(library.run, ctypes.c_void_p).value)
    run(library, 40000)
    _ctypes.dlclose(library._handle)
assert len(places) == 1
"""
    result = python(script, contained=False)
    assert faults_in(result, "touch_a") == pytest.approx(40_000, rel=0.02)
    assert faults_in(result, "touch_b") == pytest.approx(40_000, rel=0.02)


def test_code_replaced_in_a_perf_map_is_named_only_where_the_map_can_tell():
    script = """
start = compiled()
listed(start, "earlier"); touch(start, 10000); time.sleep(0.3)
listed(start, "later")
for _ in range(100): touch(start, 100); time.sleep(0.01)
"""
    result = python(script)
    assert 6000 < faults_in(result, "later") <= 10_000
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
    script = 'start = compiled(); listed(start, "loop")\nwhile True: touch(start, 1000)'
    result = python(script, "--annotate", "--duration=800ms", "--kill-children")
    region = result["regions"][0]
    assert (region["name"], region["instructions"][0]["text"].split()[0]) == ("loop", "movb")


def test_a_map_that_is_older_than_the_process_is_ignored():
    script = """
start = compiled(); listed(start, "stale")
os.utime(f"/tmp/perf-{os.getpid()}.map", (0, time.time() - 5))
touch(start, 5000)
"""
    result = python(script)
    assert faults_in(result, "stale") == 0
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
for _ in range(300):
    if os.fork() == 0: touch(start, 300); os._exit(0)
    os.wait()
"""
    (note,) = notes_with(python(script), "is missing")
    assert " is missing" in note and note.endswith("The same holds for 299 more.")


def test_files_past_the_limit_share_one_true_note(tmp_path):
    library = plugin(tmp_path, "touch_a")
    offset = re.search(r"(\w+) T touch_a", output_of("nm", library))[1]
    script = f"""
content, kept = open("{library}", "rb").read(), []
for number in range(9000):
    with open(f"{tmp_path}/{{number}}.so", "wb+") as file:
        file.write(content); file.flush()
        kept.append(ctypes.CDLL(None).mmap)
        kept[-1].restype = ctypes.c_void_p
        touch(kept[-1](None, 8192, 5, 2, file.fileno(), ctypes.c_long(0)) + 0x{offset}, 20)
time.sleep(1)
"""
    result = python(script, contained=False)
    assert faults_in(result, "touch_a") > 8000 * 20
    assert len(notes_with(result, "past the limit of 8,192 files")) == 1, result["notes"]
    assert not notes_with(result, "is gone")


def test_memory_does_not_follow_an_unrelated_process_that_forks():
    storm = f"""{PRELUDE}
sys.stdin.readline()
kept = [mmap.mmap(-1, 4096, mmap.MAP_PRIVATE, mmap.PROT_EXEC | n % 2) for n in range(5000)]
for _ in range(1200):
    if os.fork() == 0: compiled(); os._exit(0)
    os.wait()
"""
    with started(PYTHON, "-c", storm) as unrelated:
        script = f"echo >/proc/{unrelated.pid}/fd/0; tail -s 0.1 --pid={unrelated.pid} -f /dev/null"
        script += f"; {HOT_WORKLOAD} faults 4000; grep VmHWM /proc/$PPID/status >&2"
        with started(PMUSCOPE, "hot", "--json", *FAULTS, "--", "sh", "-c", script) as hot:
            unrelated.wait(timeout=120)
            output, errors = hot.communicate(timeout=60)
    assert faults_in(json.loads(output), "touch_most") == 3000
    assert int(errors.split()[1]) < 100 << 10


def test_a_program_that_is_overwritten_between_its_runs_is_never_misnamed(tmp_path):
    script = f"""
    cp {HOT_WORKLOAD} {tmp_path}/server; {tmp_path}/server faults 36000
    cp {BASKET} {tmp_path}/server; {tmp_path}/server faults 4000
    """
    result = report("hot", *FAULTS, "--", "sh", "-c", script)
    assert samples(result["callers"], "render_basket") == 4000
    assert result["functions"][0]["name"] == "[unknown]"
    assert result["functions"][0]["samples"] == pytest.approx(36_000, abs=20)
    assert len(notes_with(result, "server was overwritten during the run")) == 1


SPLIT = "objcopy --only-keep-debug full {0}; strip -o program full"
LINK = "; objcopy --add-gnu-debuglink={0} program"
NO_BUILD_ID = "objcopy -R .note.gnu.build-id full; "
DEBUG_FILES = {
    "beside it": (SPLIT + LINK).format("program.debug"),
    "in .debug": "mkdir .debug; " + (SPLIT + LINK).format(".debug/program.debug"),
    "by its checksum": NO_BUILD_ID + (SPLIT + LINK).format("program.debug"),
    "packed inside": SPLIT.format("mini")
    + "; strip -g mini; xz -0 mini; objcopy --add-section .gnu_debugdata=mini.xz program",
    "behind a link": """
        id=$(readelf -n full | awk '/Build ID/ { print substr($3, 1, 2) "/" substr($3, 3) }')
        mkdir -p debug/.build-id/${id%/*}; ln -s ../../real debug/.build-id/$id.debug
        """
    + SPLIT.format("debug/real")
    + "; mount -t overlay -o lowerdir=$PWD:/usr/lib overlay /usr/lib",
}


def prepared(directory, script):
    """The page faults of what the script makes of the workload."""
    shutil.copy(BASKET, directory / "full")
    script = f"cd {directory}; {script}; exec ./program faults 40000"
    return report("hot", *FAULTS, "--", "unshare", "--mount", "sh", "-ec", script)


@pytest.mark.parametrize("place", DEBUG_FILES)
def test_a_stripped_program_is_named_from_its_debug_file(place, tmp_path):
    result = prepared(tmp_path, DEBUG_FILES[place])
    assert result["callers"][0]["name"] == "render_basket"
    assert (samples(result["lines"], "basket_workload.cpp") >= 39_000) == (place != "packed inside")


@pytest.mark.parametrize("start", ["", NO_BUILD_ID], ids=["build id", "checksum"])
def test_another_builds_debug_file_is_not_taken(start, tmp_path):
    script = f"{start}{DEBUG_FILES['beside it']}; cp {HOT_WORKLOAD} program.debug"
    assert prepared(tmp_path, script)["callers"][0]["name"].startswith("[unknown] in program")


def test_a_program_that_has_unmounted_itself_as_runc_does_has_a_source(tmp_path):
    script = "touch mount; mount --bind full mount; exec 3<mount; umount --lazy mount"
    (caller, *_) = prepared(tmp_path, f"{script}; ln -s /proc/self/fd/3 program")["callers"]
    assert (caller["name"], caller["source"]) == ("render_basket", "unmounted file")


def spoil(section):
    """A script that fills a section with 0xff."""
    place = f'$(objdump -h full | awk \'$2 == "{section}" {{ print "0x" $6, "0x" $3 }}\')'
    fill = "tr '\\0' '\\377' </dev/zero | head -c $(($2)) | dd bs=1 seek=$(($1)) conv=notrunc"
    return f"set -- {place}; cp full program; {fill} of=program status=none"


@pytest.mark.parametrize(
    ("script", "note", "caller"),
    [
        ("head -c -100 full >program; chmod +x program", "is a truncated ELF file", "[unknown]"),
        (spoil(".debug_info"), "damaged debug information", "render_basket"),
        (spoil(".debug_line"), "damaged debug information", "render_basket"),
        (spoil(".eh_frame"), "has damaged unwind tables", "render_basket"),
        (
            "strip -o program full; objcopy --add-section .gnu_debugdata=/etc/passwd program",
            ".gnu_debugdata that is damaged",
            "[unknown]",
        ),
    ],
    ids=["truncated", "debug_info", "debug_line", "eh_frame", "debugdata"],
)
def test_damage_costs_only_its_own_part_and_gets_one_note(script, note, caller, tmp_path):
    result = prepared(tmp_path, script)
    assert result["callers"][0]["name"].startswith(caller)
    assert result["callers"][0]["samples"] == pytest.approx(40_000, abs=20)
    assert len(notes_with(result, f"{tmp_path}/program")) == len(notes_with(result, note)) == 1


@pytest.mark.parametrize("linker", ["bfd", "lld"])
def test_a_stub_is_named_for_the_function_that_it_calls(linker, tmp_path):
    program = tmp_path / "program"
    command = ["gcc", "-fno-builtin", f"-fuse-ld={linker}", "-xc", "-", "-o", program]
    subprocess.run(command, input=STUB_CALLS, text=True, check=True)
    result, stacks = profile(*FAULTS, "--", program)
    assert faults_in(result, "labs@plt") == pytest.approx(40_000, rel=0.02)
    assert stacks.share(";main;labs@plt$", among="labs@plt") > 0.95, stacks


def test_loops_through_a_stub_and_the_vdso_are_named():
    # The stub's part of the time is the CPU's choice: perf finds 2% to 31% on one machine.
    result, _ = profile("--", BASKET, "plt", "400")
    assert share(result["functions"], "[unknown]") < 0.01
    assert result["callers"][0]["name"] == "call_library"
    functions = report("hot", "--", BASKET, "clock", "300")["functions"]
    assert (functions[0]["name"], functions[0]["source"]) == ("__vdso_clock_gettime", "[vdso]")


def test_a_process_whose_main_thread_has_ended_is_named():
    with started(BASKET, "orphan", "600000") as target:
        wait_for(lambda: ") Z " in Path(f"/proc/{target.pid}/stat").read_text(), "main to end")
        result = report("hot", f"--pid={target.pid}", "--duration=300ms")
    assert result["callers"][0]["name"] == "render_basket"
    assert result["duration_seconds"] >= 0.3


@pytest.mark.parametrize("has_all", [True, False], ids=["as listed", "one less"])
def test_a_replaced_library_is_named_with_the_capabilities_that_the_manual_lists(has_all, tmp_path):
    library = plugin(tmp_path, "touch_a")
    script = f"library = ctypes.CDLL('{library}'); print(flush=True)\nwhile True: run(library, 999)"
    names = ["bpf", "perfmon", "sys_ptrace", "dac_read_search", "syslog", "checkpoint_restore"]
    kept = ",".join(f"+{name}" for name in (names if has_all else names[:-1]))
    with started(PYTHON, "-c", PRELUDE + script) as target:
        target.stdout.readline()
        os.replace(plugin(tmp_path, "touch_b"), library)
        hot = (PMUSCOPE, "hot", "--json", *FAULTS, f"--pid={target.pid}", "--duration=300ms")
        result = json.loads(output_of("setpriv", f"--bounding-set=-all,{kept}", *hot))
    assert result["functions"][0]["name"] == ("touch_a" if has_all else "[unknown]")
    assert len(notes_with(result, "add CAP_CHECKPOINT_RESTORE")) == (0 if has_all else 1)
