"""Both profilers blame the workload's own function, by its right name, and never a library's."""

import functools
import subprocess

import pytest

from support.host.cgroups import FOLLOW, own_cgroup
from support.host.processes import output_of, wait_for
from support.product.always_on import function_shares, page_of
from support.product.commands import pmuscope
from support.product.exporter import exporter
from support.product.profiles import (
    FAULTS,
    HANG_SECONDS,
    assert_planted,
    faults_of,
    faults_to_next_pause,
    paused,
    resume,
    samples,
)

# So few that each has its stack copied, which makes the counts of callers exact.
PAGES = 40

C_START = r"""
#define _GNU_SOURCE
#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>
#define FUNCTION __attribute__((noipa))
static void wait_here(void) { char c; write(1, "pause\n", 6); if (read(0, &c, 1) < 1) exit(0); }
static char* fresh(long pages) {
  char* memory = (char*)mmap(0, pages * 4096, 3, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  madvise(memory, pages * 4096, MADV_NOHUGEPAGE);
  return memory;
}
"""

# %n makes printf's innermost function write to the page.
PRINTER = r"""
FUNCTION void print_prices(char* pages, long count) {
  char text[9];
  while (count--) snprintf(text, sizeof(text), "%1$n", (int*)(pages + count * 4096));
}
int main(void) {
  print_prices(fresh(1), 1);
  for (;;) { wait_here(); print_prices(fresh(PAGES), PAGES); }
}
"""

# The code fills two huge pages and a little more, and `price_basket` is in the first.
BIG_CODE = r"""
FUNCTION void price_basket(volatile char* pages, long n) { while (n--) pages[n * 4096] = 1; }
asm(".text\n.skip 4200000");
"""
BIG_CODE_FLAGS = ("-fno-toplevel-reorder", "-Wl,-z,max-page-size=0x200000,-z,separate-code")

# The arguments: a library or "", how many huge pages to move, and "mremap", "mmap" or "jit".
MOVER = r"""
typedef void Touch(volatile char*, long);
__attribute__((section(".mover"))) int main(int count, char** words) {
  void* library = *words[1] ? dlopen(words[1], RTLD_NOW) : 0;
  Touch* touch = library ? (Touch*)dlsym(library, "price_basket") : price_basket;
  const size_t size = atol(words[2]) << 21;
  char *text = (char*)((size_t)touch & -(1 << 21)), *copy = fresh(size / 4096);
  memcpy(copy, text, size < 4200000 ? size : 4200000);
  wait_here();
  if (!strcmp(words[3], "mremap")) {
    mprotect(copy, size, PROT_READ | PROT_EXEC);
    mremap(copy, size, size, MREMAP_MAYMOVE | MREMAP_FIXED, text);
  } else {
    if (!strcmp(words[3], "jit")) dlclose(library);
    mmap(text, size, 3, MAP_PRIVATE | MAP_ANONYMOUS | MAP_FIXED, -1, 0);
    memcpy(text, copy, size);
    mprotect(text, size, PROT_READ | PROT_EXEC);
  }
  for (;;) { touch(fresh(PAGES), PAGES); wait_here(); }
}
"""

SHOP = r"""
FUNCTION void touch(volatile char* page) { *page = 1; }
FUNCTION void price_basket(void) {
  for (;; usleep(1000)) { char* page = fresh(1); touch(page); munmap(page, 4096); }
}
int main(void) { munmap(fresh(1), 4096); usleep(1); wait_here(); price_basket(); }
"""

# Its first stage is in a label without a size, which the file has just before the second stage.
TWO_STAGES = r"""
void warm_up(char*);
asm(".text\nwarm_up: movb $1, (%rdi)\nret");
FUNCTION void price_basket(volatile char* page) { *page = 1; }
static void run(void (*stage)(char*)) {
  for (struct pollfd input = {0, POLLIN}; poll(&input, 1, 1) == 0;) {
    char* page = fresh(1); stage(page); munmap(page, 4096);
  }
  wait_here();
}
int main(void) { wait_here(); run(warm_up); run((void (*)(char*))price_basket); }
"""

TEMPLATES = r"""
#include <map>
#include <string>
using Prices = std::map<std::string, std::map<std::string, std::string>>;
template <class T> struct Cart {
  FUNCTION static void add(volatile char* page) { *page = 1; }
  FUNCTION static void pay(volatile char* page, int) { *page = 1; }
  FUNCTION static void pay(volatile char* page, long) { *page = 1; }
};
int main() {
  for (int i = 0; i < 1000; ++i) {
    Cart<Prices>::add(fresh(1)); Cart<Prices>::pay(fresh(1), 1); Cart<Prices>::pay(fresh(1), 1L);
  }
}
"""

GO = """
package main
import ("encoding/hex"; "os"; "syscall")
//go:noinline
func encode(pages []byte) { for i := 0; i < len(pages); i += 4096 { run(pages[i:], []byte("a")) } }
var run = hex.Encode
func main() {
  encode(make([]byte, 4096))
  for line := make([]byte, 1); ; {
    pages, _ := syscall.Mmap(-1, 0, PAGES * 4096, 3, syscall.MAP_PRIVATE | syscall.MAP_ANON)
    syscall.Madvise(pages, syscall.MADV_NOHUGEPAGE)
    os.Stdout.WriteString("pause\\n"); os.Stdin.Read(line)
    encode(pages)
  }
}
"""


def built(path, source, *flags, compiler="gcc"):
    language = "-xc++" if compiler == "g++" else "-xc"
    command = [compiler, "-O2", "-w", f"-DPAGES={PAGES}", *flags, language, "-", "-o", path]
    subprocess.run(command, input=C_START + source, text=True, check=True)
    return path


def count_of(rows, name):
    return sum(row["samples"] for row in rows if row["name"] == name)


@pytest.mark.parametrize(
    ("compiler", "inner"), [("gcc", "printf_positional"), ("musl-gcc", "printf_core")]
)
def test_a_static_c_librarys_inner_function_is_not_own(compiler, inner, tmp_path):
    with paused(built(tmp_path / "shop", PRINTER, "-static", compiler=compiler)) as target:
        result, _ = faults_to_next_pause(target)
    assert_planted(count_of(result["functions"], inner), PAGES)
    assert count_of(result["callers"], inner) == 0
    # musl has no unwind tables that would lead out of printf.
    if compiler == "gcc":
        assert_planted(count_of(result["callers"], "print_prices"), PAGES)


def test_gos_standard_library_is_not_own(tmp_path):
    (tmp_path / "shop.go").write_text(GO.replace("PAGES", str(PAGES)))
    output_of("go", "build", "shop.go", cwd=tmp_path)
    with paused(tmp_path / "shop") as target:
        result, _ = faults_to_next_pause(target)
    assert_planted(count_of(result["functions"], "encoding/hex.Encode"), PAGES)
    assert_planted(count_of(result["callers"], "main.encode"), PAGES)


def test_in_node_only_javascript_is_own():
    script = "require('zlib').gzip(Buffer.alloc(1 << 22, 'a'), () => {})"
    result, _ = faults_of("node", "-e", script)
    assert samples(result["sources"], "node") > 0
    assert not [row for row in result["callers"] if row["source"].startswith(("node", "lib"))]


def test_rubys_faults_go_to_its_interpreter_and_not_to_its_entry_stub():
    script = f"""
    STDOUT.sync = true; GC.disable
    loop {{ puts "pause"; STDIN.gets; "a" * {PAGES * 4096} }}"""
    with paused("ruby", "--disable-gems", "-e", script) as target:
        result, _ = faults_to_next_pause(target)
    caller = result["callers"][0]
    assert caller["source"].startswith("libruby")
    assert caller["samples"] >= PAGES - 1


@pytest.fixture(scope="module")
def mover(tmp_path_factory):
    """The command for code in "program" or in "library". Its own code lies past what it moves."""
    directory = tmp_path_factory.mktemp("mover")
    library = built(directory / "library", BIG_CODE, *BIG_CODE_FLAGS, "-shared", "-fPIC")
    source = BIG_CODE + MOVER
    program = built(directory / "program", source, *BIG_CODE_FLAGS, "-fno-plt", "-Wl,-z,now")
    return lambda file, *words: (program, library if file == "library" else "", *words)


@pytest.mark.parametrize("when", ["before", "during"])
@pytest.mark.parametrize(
    ("file", "pages", "call"),
    [("program", "1", "mremap"), ("program", "2", "mmap"), ("library", "3", "mmap")],
    ids=["start", "start in place", "all of a library"],
)
def test_code_that_is_moved_to_huge_pages_keeps_its_names(when, file, pages, call, mover):
    with paused(*mover(file, pages, call)) as target:
        if when == "before":
            resume(target)
            assert target.stdout.readline()
        result, _ = faults_to_next_pause(target)
    (row,) = (row for row in result["functions"] if row["name"] == "price_basket")
    assert row["source"] == file
    assert_planted(row["samples"], PAGES)


def test_jit_code_in_the_place_of_an_unloaded_library_does_not_get_its_names(mover):
    with paused(*mover("library", "1", "jit")) as target:
        result, _ = faults_to_next_pause(target)
    assert samples(result["functions"], "price_basket") == 0
    assert_planted(count_of(result["sources"], "JIT code"), PAGES)


def test_tables_have_short_names_unless_the_full_ones_are_asked_for(tmp_path):
    program = built(tmp_path / "shop", TEMPLATES, compiler="g++")

    def names(*flags):
        text = pmuscope("hot", *FAULTS, "--rows=3", *flags, "--", program).stdout
        rows = text.partition("Hottest functions\n")[2].splitlines()[1:4]
        return {row.split(maxsplit=3)[3] for row in rows}

    overloads = {f"Cart::pay(char volatile*, {type})" for type in ("int", "long")}
    assert names() == {"Cart::add", *overloads}
    whole = {row["name"] for row in faults_of(program)[0]["functions"][:3]}
    assert names("--full-names") == whole
    assert min(map(len, whole)) > 256


def profiler(*flags):
    return exporter("--profile", "--overhead.budget=off", FOLLOW, *flags)


def join(cgroup, process):
    (cgroup.directory / "cgroup.procs").write_text(str(process.pid))


@pytest.mark.parametrize(
    ("setting", "function"), [("not-own: ^touch$", "price_basket"), ("own: ^main$", "main")]
)
def test_the_config_file_says_which_functions_get_series(setting, function, tmp_path):
    config = tmp_path / "pmuscope.yaml"
    config.write_text(f"profile.{setting}\n")
    program = built(tmp_path / "shop", SHOP, "-O0")
    with (
        profiler(f"--config.file={config}") as served,
        own_cgroup("own") as shop,
        paused(program) as run,
    ):
        join(shop, run)
        resume(run)

        def functions():
            return set(function_shares(served.scrape(), "page_faults", shop.path)) - {"(other)"}

        assert wait_for(functions, "a function's series", HANG_SECONDS) == {function}


def test_the_profile_ends_a_label_at_the_next_symbol_although_that_was_not_sampled_yet(tmp_path):
    program = built(tmp_path / "shop", TWO_STAGES, "-include", "poll.h", "-D_GNU_SOURCE", "-O0")
    with profiler() as served, own_cgroup("label") as shop, paused(program) as run:
        join(shop, run)

        def count(function):
            return page_of(served, shop, event="page_faults")[1].count(f";{function}$")

        for function in ("warm_up", "price_basket"):
            resume(run)
            wait_for(functools.partial(count, function), f"samples of {function}", HANG_SECONDS)


def test_the_profile_names_code_that_was_moved_to_huge_pages(mover):
    with (
        profiler() as served,
        own_cgroup("moved") as shop,
        paused(*mover("library", "3", "mmap")) as run,
    ):
        resume(run)
        assert run.stdout.readline()
        join(shop, run)

        def stacks():
            resume(run)
            assert run.stdout.readline()
            count, found = page_of(served, shop, event="page_faults")
            return count and found

        found = wait_for(stacks, "samples", HANG_SECONDS)
    assert 0 < found.count(";main;price_basket$") == found.count(""), found
