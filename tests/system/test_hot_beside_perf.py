"""The shares of CPU time that pmuscope hot finds in each language, beside perf on the same run."""

import json
import re
from collections import Counter
from pathlib import Path

import pytest

from support.host.processes import output_of
from support.product.exporter import PMUSCOPE
from support.product.profiles import (
    Stacks,
    assert_listed_as_objdump_does,
)
from support.product.sampling_error import assert_share_at_least, share_bound

pytestmark = pytest.mark.accuracy

SOURCES = {
    "work.py": """
import json, re, time
while time.process_time() < 1.5:
    text = json.dumps([{"key": str(n) * 9} for n in range(2000)])
    sorted(re.findall("[0-9]+", text))
""",
    "Chain.java": """
class Chain {
  static int inner(int n) { int s = 0; for (int i = 0; i < n; i++) s = s * 31 + i; return s; }
  static int middle(int n) { return inner(n) + 1; }
  static int outer(int n) { return middle(n) + 1; }
  public static void main(String[] arguments) {
    long end = System.nanoTime() + 1_500_000_000L;
    for (int sum = 0; System.nanoTime() < end; ) sum += outer(2000 + (sum & 1));
  }
}
""",
    "chain.js": """
function inner(n) { let s = 0; for (let i = 0; i < n; i++) s = (s * 31 + i) | 0; return s; }
function middle(n) { return inner(n) + 1; }
function outer(n) { return middle(n) + 1; }
for (const end = Date.now() + 1500; Date.now() < end; ) outer(20000);
""",
    "chain.go": """
package main
import "time"
//go:noinline
func inner(n int) (s int) { for i := 0; i < n; i++ { s = s*31 + i }; return }
//go:noinline
func middle(n int) int { return inner(n) + 1 }
//go:noinline
func outer(n int) int { return middle(n) + 1 }
func main() { for start := time.Now(); time.Since(start) < time.Second; { outer(100000) } }
""",
    "chain.rs": """
#[inline(never)]
fn inner(n: u64) -> u64 { (0..n).fold(0, |s: u64, i| s.wrapping_mul(s).wrapping_add(i)) }
#[inline(never)]
fn middle(n: u64) -> u64 { inner(n).wrapping_add(1) }
#[inline(never)]
fn outer(n: u64) -> u64 { middle(n).wrapping_add(1) }
fn main() {
    let (start, mut sum) = (std::time::Instant::now(), 0);
    while start.elapsed().as_millis() < 1000 { sum = outer(100000 + (sum & 1)); }
}
""",
}

JAVA = "java -XX:+PreserveFramePointer -XX:+UnlockDiagnosticVMOptions -XX:+DumpPerfMapAtExit"
NODE = "node --no-turbo-inlining --interpreted-frames-native-stack"
JS_CHAIN = ";JS:.outer [^;]*;JS:.middle [^;]*;JS:.inner "
RUST_CHAIN = "^chain;_start;.*;chain::outer;chain::middle;chain::inner"
# How to build it, how to run it, what its stacks have, and among which of them.
PROGRAMS = {
    "python": ("", "/usr/bin/python3 work.py", "^python3;_start;", ""),
    "xz": ("", "xz -T1 -6 -k data", r"^xz;\[unknown\] in xz at \w+;__libc_start_main;", ""),
    "java": (
        "javac Chain.java",
        f"{JAVA} -XX:-Inline -Xbatch Chain",
        r"Chain.outer\(int\);int Chain.middle\(int\);int Chain.inner\(int\)",
        "Chain.inner",
    ),
    "node": ("", f"{NODE} --perf-basic-prof chain.js", JS_CHAIN, "inner"),
    "go": ("go build chain.go", "./chain", ";main.main;main.outer;main.middle;main.inner", ""),
    "rust": ("rustc -O chain.rs", "./chain", RUST_CHAIN, ""),
}


@pytest.fixture
def directory(tmp_path):
    for name, text in SOURCES.items():
        (tmp_path / name).write_text(text)
    (tmp_path / "data").write_bytes(Path("/usr/bin/python3").read_bytes()[:3_000_000])
    return tmp_path


def key_of(name, source):
    """Without what perf spells differently: parameters, versions and the C library's aliases."""
    # perf cannot name the vDSO of every kernel.
    if source == "[vdso]" or re.fullmatch(r"(0x)?[0-9a-f]{16}|\[unknown\]", name):
        return f"the rest of {source}"
    bare = re.sub(r"^_+(GI_+)?(libc_)?|(?<=\w)[(@].*", "", name)
    return bare.replace("memmove", "memcpy").replace("cfree", "free")


def perf_shares(directory, pid):
    text = output_of(
        *("perf", "report", "-i", directory / "perf.data", "--stdio", "-q", "-t", "\t"),
        *(f"--pid={pid}", "--fields=sample,pid,dso,sym", "--sort=pid,dso,sym"),
    )
    counts = Counter()
    for count, _, source, name in (row.split("\t") for row in text.splitlines() if "\t" in row):
        counts[key_of(name.strip()[4:], source.strip())] += int(count)
    return {name: count / counts.total() for name, count in counts.items()}


@pytest.mark.parametrize("language", PROGRAMS)
def test_stacks_shares_and_instructions(language, directory):
    build, command, chain, among = PROGRAMS[language]
    output_of("sh", "-c", build, cwd=directory)
    output_of(
        *("perf", "record", "-N", "-o", "perf.data", "-e", "cpu-clock", "-F", "1201", "--"),
        *(PMUSCOPE, "hot", "-e", "cpu-clock", "--annotate", "--json", "-o", "report"),
        *("--folded=folded", "--", *command.split()),
        cwd=directory,
    )
    result = json.loads((directory / "report").read_text())
    pid = result["processes"][0]["pid"]
    theirs = perf_shares(directory, pid)
    Path(f"/tmp/perf-{pid}.map").unlink(missing_ok=True)

    stacks = Stacks((directory / "folded").read_text())
    print(f"{stacks.share(chain, among):.3f} of the stacks; first caller {result['callers'][0]}")
    assert_share_at_least(stacks.share(chain, among), 0.98, stacks.count(among))
    # A runtime takes the rest to start and to compile.
    assert_share_at_least(stacks.share(among), 0.57, result["samples"])
    if language not in ("python", "xz"):
        assert "inner" in result["callers"][0]["name"]

    ours = Counter()
    for row in result["functions"]:
        ours[key_of(row["name"], row["source"])] += row["share"]
    for name, value in ours.most_common(5):
        print(f"{value:.3f}, by perf {theirs.get(name, 0):.3f}: {name}")
        mean = (value + theirs.get(name, 0)) / 2
        # Both have about as many samples, so their difference has twice the variance.
        bound = share_bound(min(max(mean, 0.005), 0.995), result["samples"] / 2)
        assert value == pytest.approx(theirs.get(name, 0), abs=bound), name

    paths = {row["name"]: row.get("path") for row in result["sources"]}
    for region in result["regions"]:
        if "instructions" in region and paths[region["source"]]:
            assert_listed_as_objdump_does(region, paths[region["source"]])
