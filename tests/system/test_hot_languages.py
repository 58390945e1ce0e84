"""pmuscope hot puts every planted page fault on its stack, in each language."""

import ctypes

import pytest

from support.host.processes import output_of
from support.product.planted_python import PYTHON
from support.product.profiles import (
    PAUSE,
    START_FAULTS,
    assert_listed_as_objdump_does,
    assert_planted,
    faults_of,
    in_container,
)

PAGES = 10_000
PR_SET_THP_DISABLE = 41

# Each takes one fault for each page. Before that it pauses, so that starting its runtime has not
# used up the copies of stacks. Those with a JIT compiler first have it compile the three functions.
SOURCES = {
    "work.py": """
import mmap, sys
pages = mmap.mmap(-1, PAGES * 4096, mmap.MAP_PRIVATE)
print("pause", flush=True); sys.stdin.readline()
for i in range(PAGES): pages[i * 4096] = 1
""",
    "Chain.java": """
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
class Chain {
  static ByteBuffer pages;
  static int inner(int at) { pages.put(at, (byte) 1); return at; }
  static int middle(int at) { return inner(at) + 1; }
  static int outer(int at) { return middle(at) + 1; }
  public static void main(String[] arguments) throws Exception {
    var file = new java.io.RandomAccessFile("pages", "rw").getChannel();
    pages = file.map(FileChannel.MapMode.PRIVATE, 0, (PAGES + 1) * 4096);
    for (int i = 0; i < 50000; i++) outer(0);
    System.out.println("pause"); System.in.read();
    for (int i = 1; i <= PAGES; i++) outer(i * 4096);
    System.out.println("pause"); System.in.read();
  }
}
""",
    "chain.js": """
const fs = require("fs");
function inner(pages, at) { pages[at] = 1; return at; }
function middle(pages, at) { return inner(pages, at) + 1; }
function outer(pages, at) { return middle(pages, at) + 1; }
const pages = new Uint8Array((PAGES + 1) * 4096);
for (const each of [inner, middle, outer]) %PrepareFunctionForOptimization(each);
for (let i = 0; i < 10; i++) outer(pages, 0);
for (const each of [inner, middle, outer]) { %OptimizeFunctionOnNextCall(each); outer(pages, 0); }
fs.writeSync(1, "pause\\n"); fs.readSync(0, Buffer.alloc(1));
for (let i = 1; i <= PAGES; i++) outer(pages, i * 4096);
""",
    "chain.go": """
package main
import ("os"; "syscall")
//go:noinline
func inner(pages []byte) int { for i := 0; i < len(pages); i += 4096 { pages[i] = 1 }; return 0 }
//go:noinline
func middle(pages []byte) int { return inner(pages) + 1 }
//go:noinline
func outer(pages []byte) int { return middle(pages) + 1 }
func main() {
  pages, _ := syscall.Mmap(-1, 0, PAGES * 4096, 3, syscall.MAP_PRIVATE | syscall.MAP_ANON)
  os.Stdout.WriteString("pause\\n"); os.Stdin.Read(make([]byte, 1))
  outer(pages)
}
""",
    "chain.rs": """
#[inline(never)]
fn inner(pages: &mut [u8]) -> u8 { for i in 1..=PAGES { pages[i * 4096] = 1 } pages[0] }
#[inline(never)]
fn middle(pages: &mut [u8]) -> u8 { inner(pages).wrapping_add(1) }
#[inline(never)]
fn outer(pages: &mut [u8]) -> u8 { middle(pages).wrapping_add(1) }
fn main() {
    let mut pages = vec![0; (PAGES + 1) * 4096];
    println!("pause"); std::io::stdin().read_line(&mut String::new()).unwrap();
    let sum = outer(&mut pages);
    std::process::exit(i32::from(sum + pages[std::env::args().count() * 4096]) - 3);
}
""",
}

JAVA = (
    "java -Xbatch -XX:-TieredCompilation -XX:CompileCommand=quiet"
    " -XX:CompileCommand=dontinline,Chain::*"
)
JAVA_CHAIN = r"Chain.outer\(int\);int Chain.middle\(int\);int Chain.inner\(int\)"
NODE = "node --allow-natives-syntax --no-turbo-inlining --interpreted-frames-native-stack"
JS_CHAIN = r":\*outer [^;]*;\w+:\*middle [^;]*;\w+:\*inner [^;]*$"
GO_CHAIN = "^chain;runtime.goexit[^;]*;runtime.main;main.main;main.outer;main.middle;main.inner$"
RUST_CHAIN = "^chain;_start;.*;chain::outer;chain::middle;chain::inner"
# How to build it, how to run it, and the stack of its faults.
PROGRAMS = {
    "java": ("javac Chain.java", f"{JAVA} Chain", JAVA_CHAIN),
    "node": ("", f"{NODE} --perf-basic-prof chain.js", JS_CHAIN),
    "node's jitdump": ("", f"{NODE} --perf-prof chain.js", JS_CHAIN),
    "go": ("go build chain.go", "./chain", GO_CHAIN),
    "stripped go": ("go build -ldflags='-s -w' chain.go", "./chain", GO_CHAIN),
    "rust": ("rustc -O chain.rs", "./chain", RUST_CHAIN),
    "rust v0": ("rustc -O -Csymbol-mangling-version=v0 chain.rs", "./chain", RUST_CHAIN),
}


@pytest.fixture
def directory(tmp_path):
    """With the sources. Programs that start meanwhile get no huge pages, which save faults."""
    for name, text in SOURCES.items():
        (tmp_path / name).write_text(text.replace("PAGES", str(PAGES)))
    prctl = ctypes.CDLL(None).prctl
    assert prctl(PR_SET_THP_DISABLE, *map(ctypes.c_ulong, (1, 0, 0, 0))) == 0
    yield tmp_path
    prctl(PR_SET_THP_DISABLE, *map(ctypes.c_ulong, (0, 0, 0, 0)))


def faults_in_container(directory, command):
    """Of a command that has pids of its own, and a copy of the directory as its /tmp."""
    container = in_container(f"cp -r . /tmp; cd /tmp; set -f; exec {command}")
    return faults_of("env", "-C", directory, *container, flags=["--annotate"])


@pytest.mark.parametrize("language", PROGRAMS)
def test_compiled_code_has_its_names_callers_and_instructions(language, directory):
    build, command, chain = PROGRAMS[language]
    output_of("sh", "-c", build, cwd=directory)
    is_jit = command != "./chain"
    if is_jit:
        result, stacks = faults_in_container(directory, command)
    else:
        result, stacks = faults_of(directory / "chain", flags=["--annotate"])
    assert_planted(stacks.count(chain), PAGES)
    assert stacks.count("^chain;.*;_[RZ]") == 0, stacks
    assert "inner" in result["callers"][0]["name"]

    region = result["regions"][0]
    source = ".java" if language == "java" else "JIT code" if is_jit else "chain"
    assert region["source"].endswith(source)
    if not is_jit:
        assert_listed_as_objdump_does(region, directory / "chain")
    # A perf map has no code, and its process has ended.
    if not is_jit or "jitdump" in language:
        sampled = [row for row in region["instructions"] if row["samples"]]
        assert sum(row["samples"] for row in sampled) == region["samples"]
        assert any(row["text"].startswith("mov") for row in sampled), region


def test_an_interpreter_is_unwound_to_its_start(directory):
    _, stacks = faults_of(PYTHON, directory / "work.py", flags=["--runtime-frames"])
    chain = "^python3;_start;.*;Py_BytesMain;.*;PyEval_EvalCode;.* in mmap[^;]*$"
    assert_planted(stacks.count(chain), PAGES)


def test_a_stripped_program_of_the_distribution_is_unwound_through_its_library(directory):
    # It unpacks these zeros into a dictionary that holds them all.
    pack = f"head -c {PAGES * 4096} /dev/zero | xz -T1 --lzma2=preset=0,dict=64MiB >zeros.xz"
    output_of("sh", "-c", pack, cwd=directory)
    _, stacks = faults_of("sh", "-c", f"{PAUSE}; exec xz -T1 -t {directory}/zeros.xz")
    chain = r"^xz;\[unknown\] in xz at \w+;__libc_start_main;.*;lzma_code;"
    assert_planted(stacks.count(chain), PAGES, START_FAULTS)
