"""Real programs have the same hottest functions as in py-spy, and in perf with their maps."""

import math
import re
import sys
from collections import Counter

import pytest

from support.host.cgroups import FOLLOW, own_cgroup
from support.host.http import get
from support.host.processes import free_port, output_of, running, wait_for
from support.product.always_on import page_of, pprof
from support.product.exporter import exporter
from support.product.planted import family_of
from support.product.profiles import Stacks, profile
from support.product.releases import TYPESCRIPT, from_conda
from support.product.runtime_loads import LOADS, runtime_loads
from support.product.sampling_error import STANDARD_ERRORS, assert_share_at_least

CLIENT = """
import http.client, sys
while True:
    connection = http.client.HTTPConnection(sys.argv[1])
    connection.request("GET", "/basket/300"); connection.getresponse().read()
"""


def assert_same_hottest(ours, theirs):
    """Each of the top five of either has the same share in both, within the error of both."""
    hottest = {name for counts in (ours, theirs) for name, _ in counts.most_common(5)}
    print(f"\n{ours.total()} samples of ours, and {theirs.total()} of the reference's")
    assert min(ours.total(), theirs.total()) > 1000
    for name in sorted(hottest, key=ours.__getitem__, reverse=True):
        share = (ours[name] + theirs[name]) / (ours.total() + theirs.total())
        error = math.sqrt(share * (1 - share) * (1 / ours.total() + 1 / theirs.total()))
        one, other = ours[name] / ours.total(), theirs[name] / theirs.total()
        print(f"{one:.3f} and {other:.3f}, within {STANDARD_ERRORS * error:.3f}: {name}")
        assert abs(one - other) <= STANDARD_ERRORS * error


def test_flask_under_gunicorn_agrees_with_py_spy(tmp_path):
    address = f"127.0.0.1:{free_port()}"
    with running(["/usr/bin/gunicorn", "-b", address, f"--chdir={LOADS}", "shop:app"]) as server:
        wait_for(lambda: get(f"http://{address}/basket/1").text, "gunicorn")
        worker = family_of(server.pid).split(",")[1]
        with running([sys.executable, "-c", CLIENT, address]):
            result, stacks = profile(f"--pid={worker}", "--duration=15s", "-F", "211")
            spy = ("py-spy", "record", "--nolineno", "-fraw", "-d20", "-r151", "-p", worker)
            output_of(*spy, "-o", tmp_path / "spy")

    # py-spy shows only Python's frames, without classes and with the file in parentheses.
    names = {row["name"] for row in result["functions"] if row["source"].endswith((".py", ">"))}
    theirs, ours = Counter(), Counter()
    for stack, count in Stacks((tmp_path / "spy").read_text()).counts.items():
        theirs[stack.rpartition(";")[2].partition(" (")[0]] += count
    for stack, count in stacks.counts.items():
        if innermost := [frame for frame in stack.split(";") if frame in names]:
            ours[innermost[-1].partition("@")[0].rpartition(".")[2]] += count
    assert_same_hottest(ours, theirs)
    assert stacks.share(r"^gunicorn[^;]*;<module>@gunicorn;run;") > 0.98, stacks
    assert result["callers"][0]["source"] in ("shop.py", "<template>")


def test_the_exporter_keeps_up_with_a_code_cache_that_grows(tmp_path):
    with (
        exporter("--profile", "--overhead.budget=5", FOLLOW) as served,
        own_cgroup("javac") as cgroup,
        running(cgroup.around(*runtime_loads(tmp_path)["java"])),
    ):

        def enough():
            samples, stacks = page_of(served, cgroup)
            return samples > 1200 and (samples, stacks)

        samples, stacks = wait_for(enough, "samples")
    assert_share_at_least(1 - stacks.share("cut short"), 0.97, samples)


def beside_perf(tmp_path, command, pattern):
    """Both tools' samples in compiled code, by the name of the function that it was compiled for.

    The runtime's map is behind a link, which perf follows and pmuscope refuses.
    """
    linked = f'ln -s {tmp_path}/map /tmp/perf-$$.map; echo $$ >{tmp_path}/pid; exec "$@"'
    perf = ("perf", "record", "-q", "-F", "397", "-o", tmp_path / "perf.data")
    flags = ("-F", "449", "--runtime-frames", f"--pprof={tmp_path}/pprof")
    try:
        _, stacks = profile(*flags, "--", *perf, "sh", "-c", linked, "sh", *command)
        script = output_of("perf", "script", "-i", tmp_path / "perf.data", "-F", "ip,sym")
    finally:
        output_of("sh", "-c", f"rm -f /tmp/perf-$(cat {tmp_path}/pid).map")
    theirs = Counter(re.findall(rf"^ *\w+ {pattern}$", script, re.M))
    ours = Counter()
    # A frame that was interpreted has no address.
    options = "-top -addresses -noinlines -nodefraction=0 -symbolize=none -sample_index=samples"
    rows = pprof(*options.split(), f"{tmp_path}/pprof")
    for count, name in re.findall(
        r"^ *(\d+) .*% +[0-9a-f]{16} ([^@\n]+?) \S+\.(?:java|js)\b", rows, re.M
    ):
        ours[name] += int(count)
    return ours, theirs, stacks


def test_javac_agrees_with_its_perf_map(tmp_path):
    home = from_conda("openjdk-21", "javac").resolve().parents[1]
    output_of("unzip", "-q", home / "lib/src.zip", "java.xml/*", "-d", tmp_path)
    (tmp_path / "files").write_text("\n".join(map(str, tmp_path.glob("java.xml/*/**/*.java"))))
    # The map is written at the end, so no code may be freed before then.
    options = "+UnlockDiagnosticVMOptions +DumpPerfMapAtExit -UseCodeCacheFlushing -MethodFlushing"
    command = [home / "bin/javac", *(f"-J-XX:{each}" for each in options.split()), "-nowarn"]
    command += ["-d", tmp_path / "out", f"--patch-module=java.xml={tmp_path}/java.xml"]
    ours, theirs, stacks = beside_perf(
        tmp_path, [*command, f"@{tmp_path}/files"], r"(\S+ \S+\.\S+\(.*\))"
    )
    assert_same_hottest(ours, theirs)
    assert stacks.count(r"\[JVM compiler\].*Compile::") > 0
    assert stacks.count(r"\[JVM garbage collector\].*G1") > 0


@pytest.mark.parametrize("release", ["nodejs-20", "nodejs-24"])
def test_typescripts_compiler_agrees_with_nodes_perf_map(tmp_path, release):
    flags = ("--perf-basic-prof", "--no-logfile-per-isolate", "--logfile=/dev/null")
    work = (LOADS / "transpile.js", TYPESCRIPT, TYPESCRIPT.parents[1] / "settings.ts", "14")
    command = [from_conda(release, "node"), *flags, *work]
    ours, theirs, _ = beside_perf(tmp_path, command, r"JS:[*^+~]+'?(\S+) /.*")
    assert_same_hottest(ours, theirs)
