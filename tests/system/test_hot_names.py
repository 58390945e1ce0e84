"""pmuscope hot names code rightly, or says why it cannot."""

import os
import re
import shutil
import subprocess
from pathlib import Path

import pytest

from support.host.processes import output_of, wait_for
from support.product.commands import HOT_WORKLOAD, report, started
from support.product.planted_python import PRELUDE, PYTHON
from support.product.profiles import (
    BASKET,
    FAULTS,
    HANG_SECONDS,
    PAUSE,
    assert_planted,
    faults_of,
    faults_to_next_pause,
    marked_line,
    notes_with,
    paused,
    profile,
    samples,
    wait_until_caught_up,
)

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


def python(script):
    return faults_of(PYTHON, "-c", PRELUDE + script)[0]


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
    result = python(script)
    assert_planted(faults_in(result, "touch_a"), 40_000)
    assert_planted(faults_in(result, "touch_b"), 40_000)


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
    if number % 500 == 499: pause()
"""
    result = python(script)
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
    peaks_kib = []

    def run_storm(hot):
        unrelated.communicate("\n", timeout=HANG_SECONDS)
        assert unrelated.returncode == 0
        wait_until_caught_up(hot)
        peaks_kib.append(int(Path(f"/proc/{hot}/status").read_text().split("VmHWM:")[1].split()[0]))

    with started(PYTHON, "-c", storm) as unrelated:
        script = f"{PAUSE}; {HOT_WORKLOAD} faults 4000"
        result, _ = profile(*FAULTS, "--", "sh", "-c", script, at_pause=run_storm)
    assert faults_in(result, "touch_most") == 3000
    assert peaks_kib[0] < 100 << 10


def test_a_program_that_is_overwritten_between_its_runs_is_never_misnamed(tmp_path):
    script = f"""
    cp {HOT_WORKLOAD} {tmp_path}/server; {tmp_path}/server faults 36000; {PAUSE}
    cp {BASKET} {tmp_path}/server; {tmp_path}/server faults 4000
    """
    result, _ = faults_of("sh", "-c", script)
    assert_planted(samples(result["callers"], "render_basket"), 4000)
    assert result["functions"][0]["name"] == "[unknown]"
    assert_planted(result["functions"][0]["samples"], 36_000, most_extra=20)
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
    script = f"cd {directory}; {script}; exec ./program paused-faults 40000"
    return faults_of("unshare", "--mount", "sh", "-ec", script)[0]


@pytest.mark.parametrize("place", DEBUG_FILES)
def test_a_stripped_program_is_named_from_its_debug_file(place, tmp_path):
    result = prepared(tmp_path, DEBUG_FILES[place])
    assert result["callers"][0]["name"] == "render_basket"
    assert_planted(result["callers"][0]["samples"], 40_000)
    on_its_line = samples(result["lines"], marked_line("planted"))
    assert_planted(on_its_line, 0 if place == "packed inside" else 40_000)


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
    assert_planted(result["callers"][0]["samples"], 40_000, most_extra=20)
    assert len(notes_with(result, f"{tmp_path}/program")) == len(notes_with(result, note)) == 1


@pytest.mark.parametrize("linker", ["bfd", "lld"])
def test_a_stub_is_named_for_the_function_that_it_calls(linker, tmp_path):
    program = tmp_path / "program"
    command = ["gcc", "-fno-builtin", f"-fuse-ld={linker}", "-xc", "-", "-o", program]
    subprocess.run(command, input=STUB_CALLS, text=True, check=True)
    result, stacks = faults_of(program)
    assert_planted(faults_in(result, "labs@plt"), 40_000)
    assert stacks.count(";main;labs@plt$") == faults_in(result, "labs@plt"), stacks


def test_the_vdso_is_named():
    hottest = faults_of(BASKET, "clock-faults", "5000")[0]["functions"][0]
    assert (hottest["name"], hottest["source"]) == ("__vdso_clock_gettime", "[vdso]")
    assert_planted(hottest["samples"], 5000)


def test_a_process_whose_main_thread_has_ended_is_named():
    with paused(BASKET, "orphan-faults", "5000") as target:
        wait_for(lambda: ") Z " in Path(f"/proc/{target.pid}/stat").read_text(), "main to end")
        result, _ = faults_to_next_pause(target)
        assert report("hot", f"--pid={target.pid}", "--duration=300ms")["duration_seconds"] >= 0.3
    assert_planted(samples(result["callers"], "render_basket"), 5000)


@pytest.mark.parametrize("has_all", [True, False], ids=["as listed", "one less"])
def test_a_replaced_library_is_named_with_the_capabilities_that_the_manual_lists(has_all, tmp_path):
    library = plugin(tmp_path, "touch_a")
    script = f"library = ctypes.CDLL('{library}'); pause(); run(library, 5000); pause()"
    names = ["bpf", "perfmon", "sys_ptrace", "dac_read_search", "syslog", "checkpoint_restore"]
    kept = ",".join(f"+{name}" for name in (names if has_all else names[:-1]))
    launcher = ("setpriv", f"--bounding-set=-all,{kept}")
    with paused(PYTHON, "-c", PRELUDE + script) as target:
        os.replace(plugin(tmp_path, "touch_b"), library)
        result, _ = faults_to_next_pause(target, launcher=launcher)
    assert_planted(result["functions"][0]["samples"], 5000)
    assert result["functions"][0]["name"] == ("touch_a" if has_all else "[unknown]")
    assert len(notes_with(result, "add CAP_CHECKPOINT_RESTORE")) == (0 if has_all else 1)
