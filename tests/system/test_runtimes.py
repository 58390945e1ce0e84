"""Both profilers name the functions of this host's Python, Java, Node, PHP and Ruby."""

import re
import shutil
import textwrap
from pathlib import Path

import pytest

from support.host.cgroups import FOLLOW, own_cgroup
from support.host.processes import finished, output_of, running, wait_for
from support.product import planted
from support.product.always_on import function_shares, page_of
from support.product.exporter import exporter
from support.product.planted import PLANTED, faults_of_line, ready, tell
from support.product.profiles import in_container

LANGUAGES = {
    "/usr/bin/python3": planted.PYTHON,
    "java": planted.JAVA,
    "node": planted.NODE,
    "php": planted.PHP,
    "ruby": planted.RUBY,
}


def command_of(runtime):
    if runtime == "node" and not re.match(r"v2[024]\.", output_of("node", "--version")):
        pytest.skip("this host's Node is not one that is supported")
    return [runtime, *LANGUAGES[runtime].arguments()]


@pytest.fixture(scope="module")
def served():
    with exporter("--profile", "--overhead.budget=off", FOLLOW) as running_exporter:
        yield running_exporter


@pytest.mark.parametrize("runtime", LANGUAGES)
def test_hot_puts_each_planted_fault_on_its_chain_and_line(runtime):
    planted.assert_faults_are_placed(LANGUAGES[runtime], command_of(runtime), rounds=5)


def test_a_container_has_its_own_files_and_pids():
    script = (
        f"cp /usr/bin/python3.* {PLANTED}/planted.py /tmp; exec /tmp/python3.?? /tmp/planted.py"
    )
    planted.assert_faults_are_placed(planted.PYTHON, in_container(script), rounds=5)


def test_ruby_has_its_stack_under_yjit():
    if "YJIT" not in finished("ruby", "--yjit", "--version").stdout:
        pytest.skip("this Ruby has no YJIT")
    command = ["ruby", "--yjit", "--yjit-call-threshold=1", *planted.RUBY.arguments()]
    with ready(*command) as program:
        _, stacks = faults_of_line(program, "touch 5")
    assert stacks.count(planted.RUBY.pattern("checkout", "touch")) >= 35, stacks


@pytest.mark.parametrize("runtime", LANGUAGES)
def test_the_series_and_the_page_have_the_applications_function(served, runtime):
    language = LANGUAGES[runtime]
    with own_cgroup("script") as cgroup, ready(*cgroup.around(*command_of(runtime))) as program:
        tell(program, "compute", answer=None)
        named = rf'"{cgroup.path}".*function="[^"]*compute[^"]*",source="{language.file}"'
        wait_for(lambda: re.search(named, "\n".join(served.scrape())), "the function's series")
        for caller in ("checkout", "browse"):
            chain = language.pattern(caller, "compute")
            wait_for(lambda chain=chain: page_of(served, cgroup)[1].count(chain), chain)


@pytest.mark.parametrize("opcache", [1, 0], ids=["with opcache", "without"])
def test_the_workers_of_php_fpm_are_named(served, tmp_path, opcache):
    # Each worker ends after a few requests, so most samples are in one that is new.
    pool = f"listen={tmp_path}/socket\npm=static\npm.max_children=2\npm.max_requests=20"
    (tmp_path / "pool").write_text(f"error_log=/dev/null\n[www]\nuser=root\n{pool}")
    server = [max(Path("/usr/sbin").glob("php-fpm*")), "-FRy", tmp_path / "pool"]
    request = f"REQUEST_METHOD=GET SCRIPT_FILENAME={PLANTED}/planted.php cgi-fcgi -bind -connect"
    with (
        own_cgroup("fpm") as cgroup,
        running(cgroup.around(*server, f"-dopcache.enable={opcache}")),
        running(["sh", "-c", f"while :; do {request} {tmp_path}/socket; done"]),
    ):
        chain = r"^php-fpm[^;]*;\{main\}@planted.php" + planted.PHP.pattern("checkout", "compute")
        wait_for(lambda: page_of(served, cgroup)[1].count(chain), "a worker's stack")
        shares = lambda: function_shares(served.scrape(), "cpu_seconds", cgroup.path)  # noqa: E731
        wait_for(lambda: "compute" in shares(), "the function's series")


# In each of these scripts, `touch` waits until every stack is copied again, and takes 20 faults.
PAGES = 20
PYTHON_START = """\
import asyncio, ctypes, mmap, os, sys, threading, time
memory = mmap.mmap(-1, 1 << 26, mmap.MAP_PRIVATE)
pages = iter(range(0, 1 << 26, 4096))
def touch(count=20):
    time.sleep(0.4 if count > 1 else 0.002)
    for _ in range(count): memory[next(pages)] = 1
"""
PYTHON_END = """
print("ready", flush=True)
for line in sys.stdin:
    touch(1) if line == "warm\\n" else run()
    print("done", flush=True)
"""
EXTENSION = """
#include <unistd.h>
void call_back(void (*function)(void)) { function(); usleep(1); }
void fill(char* pages) { usleep(400000); for (int i = 0; i < 20; i++) pages[i * 4096] = 1; }
"""


def python_faults(tmp_path, script, *flags):
    (tmp_path / "shop.py").write_text(PYTHON_START + textwrap.dedent(script) + PYTHON_END)
    with ready("/usr/bin/python3", tmp_path / "shop.py") as program:
        return faults_of_line(program, "run", *flags)


@pytest.fixture
def extension(tmp_path):
    (tmp_path / "fast.c").write_text(EXTENSION)
    output_of("cc", "-O2", "-shared", "-fPIC", "-o", tmp_path / "fast.so", tmp_path / "fast.c")
    return tmp_path / "fast.so"


PYTHON_CASES = {
    "one of many threads": (
        """
        def run():
            idle = threading.Event()
            def late(): idle.wait(); touch()
            worker = threading.Thread(target=late)
            worker.start()
            for _ in range(200): threading.Thread(target=idle.wait).start()
            idle.set(); worker.join()
        """,
        r"^python3;Thread._bootstrap;Thread._bootstrap_inner;Thread.run;run.<locals>.late;touch",
    ),
    "a forked worker": (
        """
        def work(done): touch(); os.write(done, b"."); time.sleep(3600)
        def run():
            wait, done = os.pipe()
            os.read(wait, 1) if os.fork() else work(done)
        """,
        r"^python3;<module>@shop.py;run;work;touch",
    ),
    "asyncio and a generator": (
        """
        def rows(): yield touch()
        async def fetch(): await asyncio.sleep(0); sum(1 for _ in rows())
        async def handle(): await fetch()
        def run(): asyncio.run(handle())
        """,
        r";Handle._run;.*handle;fetch;fetch.<locals>.<genexpr>@shop.py:9;rows;touch",
    ),
    "names that are not ASCII": (
        """
        class Café:
            def 買う(self): (lambda: touch())()
        def run(): Café().買う()
        """,
        r";run;Café.買う;Café.買う.<locals>.<lambda>@shop.py:9;touch",
    ),
    "more frames than are walked": (
        """
        def run(depth=300): run(depth - 1) if depth else touch()
        """,
        r"^python3;\[cut short\];(run;){255}touch",
    ),
    "more native frames than are copied": (
        """
        def run(depth=100): list(map(run, [depth - 1])) if depth else touch()
        """,
        r"^python3;<module>@shop.py;(run;){101}touch",
    ),
}


@pytest.mark.parametrize(("script", "chain"), PYTHON_CASES.values(), ids=PYTHON_CASES)
def test_python_has_its_stack_in(tmp_path, script, chain):
    _, stacks = python_faults(tmp_path, script)
    assert stacks.count(chain) >= PAGES, stacks


def test_an_extension_without_the_gil_lies_among_the_scripts_frames(tmp_path, extension):
    script = f"""
        library = ctypes.CDLL("{extension}")
        def spin():
            while True: pass
        def inner(): library.fill(ctypes.byref(ctypes.c_char.from_buffer(memory, 1 << 25)))
        def run():
            threading.Thread(target=spin, daemon=True).start()
            library.call_back(ctypes.CFUNCTYPE(None)(inner))
        """
    result, stacks = python_faults(tmp_path, script)
    ffi = r"((\[unknown\] in (libffi|_ctypes)|ffi_)[^;]*;)+"
    chain = f"^python3;<module>@shop.py;run;{ffi}call_back;{ffi}inner;{ffi}fill$"
    assert stacks.count(chain) >= PAGES, stacks
    assert any(row["name"] == "fill" and row["samples"] >= PAGES for row in result["callers"])


def test_the_application_is_blamed_for_its_packages_and_the_standard_library(tmp_path):
    (tmp_path / "site-packages").mkdir()
    package = "import heapq\ndef largest(key): heapq.nlargest(2, [20], key=key)"
    (tmp_path / "site-packages/orm.py").write_text(package + "\n" + PYTHON_START)
    script = f"""
        sys.path.append("{tmp_path}/site-packages")
        import orm
        def run(): orm.largest(orm.touch)
        """
    result, stacks = python_faults(tmp_path, script)
    assert stacks.count(";run;largest;nlargest;touch") >= PAGES, stacks
    (row,) = (row for row in result["callers"] if row["name"] == "run")
    assert row["samples"] >= PAGES and row["source"] == "shop.py"


def test_the_runtimes_frames_are_shown_when_asked_for(tmp_path):
    script = "\ndef key(_): touch()\ndef run(): sorted([1], key=key)"
    _, stacks = python_faults(tmp_path, script, "--runtime-frames")
    loop = "_PyEval_EvalFrameDefault"
    chain = f"^python3;_start;.*;{loop};<module>@shop.py;run;.*;{loop};key;touch;"
    assert stacks.count(chain) >= PAGES, stacks


OTHER_SCRIPTS = {
    "ruby": (
        "shop.rb",
        """\
        Warning[:experimental] = false
        MEMORY = IO::Buffer.new(1 << 26, IO::Buffer::MAPPED); $page = 0
        def touch(count) = (sleep(count > 1 ? 0.4 : 0.002); MEMORY.clear(1, $page * 4096, count * 4096); $page += count)
        module Shop
          module Priced
            def total = ("a" =~ /a/; [1].each { [2].each { touch 20 } })
          end
          class Cart; include Priced; def self.pay = new.total; end
        end
        ROUTE = proc { Shop::Cart.pay }
        $stdout.sync = true; puts "ready"
        while (line = gets) do line == "warm\\n" ? touch(1) : ROUTE.call; puts "done" end
        """,  # noqa: E501
        r"<main>@shop.rb;block in <main>@shop.rb:10;Shop::Cart.pay;Shop::Priced#total;"
        r"block in Shop::Priced#total;block \(2 levels\) in Shop::Priced#total;Object#touch;",
    ),
    "php": (
        "shop.php",
        """\
        <?php namespace Shop;
        function touch($count) { usleep($count > 1 ? 400000 : 2000); return str_repeat('x', 4096 * $count); }
        class Cart { static function pay() { return array_map(fn($n) => touch($n), [20]); } }
        function rows() { yield Cart::pay(); }
        $kept = [touch(200)]; echo "ready\\n";
        while ($line = fgets(STDIN)) { $kept[] = $line == "warm\\n" ? touch(1) : rows()->current(); echo "done\\n"; }
        """,  # noqa: E501
        r"\{main\}@shop.php;Generator::current;Shop\\rows;Shop\\Cart::pay;array_map;"
        r"\{closure\}@shop.php:3;Shop\\touch;str_repeat",
    ),
    "node": (
        "shop.js",
        """\
        const fs = require("fs"), memory = new Uint8Array(1 << 26), line = Buffer.alloc(64);
        const clock = new Int32Array(new SharedArrayBuffer(4)); let page = 1;
        function touch(count) { Atomics.wait(clock, 0, 0, count > 1 ? 400 : 2); while (count--) memory[4096 * page++] = 1; }
        const routes = {}; routes.pay = function () {
          [20].forEach((count) => touch(count)); };
        fs.writeSync(1, "ready\\n");
        for (; fs.readSync(0, line); fs.writeSync(1, "done\\n")) line[0] == 119 ? touch(1) : routes.pay();
        """,  # noqa: E501
        r"<anonymous>@shop.js:1;routes.pay;forEach;<anonymous>@shop.js:5;touch",
    ),
}


@pytest.mark.parametrize("runtime", OTHER_SCRIPTS)
def test_blocks_closures_and_classes_have_names_that_last(tmp_path, runtime):
    name, script, chain = OTHER_SCRIPTS[runtime]
    (tmp_path / name).write_text(textwrap.dedent(script))
    with ready(shutil.which(command_of(runtime)[0]), tmp_path / name) as program:
        _, stacks = faults_of_line(program, "run")
    assert stacks.count(chain) >= PAGES, stacks
