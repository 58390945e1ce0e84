"""Code that is run for a moment and freed never gets the name of the code that replaces it."""

import contextlib
import os
import re
import time

import pytest

from support.host.cgroups import FOLLOW, own_cgroup
from support.host.processes import ROOT, output_of, running
from support.product.always_on import debug_url, stacks_by_pprof
from support.product.exporter import exporter
from support.product.profiles import profile
from support.product.releases import from_conda

CHURN = ROOT / "tests/workloads/churn"
SECONDS = int(os.environ.get("PMUSCOPE_CHURN_SECONDS", "300"))
TINY_CODE_CACHE = ("-XX:ReservedCodeCacheSize=3m", "-XX:CompileThresholdScaling=0.02")
NAMES = ("python-3.11", "python-3.14", "java-17", "java-25", "node")


@pytest.fixture(scope="module")
def profiles(tmp_path_factory):
    """By profiler and program. All run at once, so the symbolizers are often late."""
    classes = tmp_path_factory.mktemp("classes")
    output_of("javac", "-d", classes, CHURN / "Churn.java")
    java = (*TINY_CODE_CACHE, "-cp", classes, "Churn")
    commands = (
        [from_conda("python-3.11", "python"), CHURN / "churn.py"],
        [from_conda("python-3.14", "python"), CHURN / "churn.py"],
        ["java", *java],
        [from_conda("openjdk-25", "java"), *java],
        [from_conda("nodejs-22", "node"), "--max-old-space-size=32", CHURN / "churn.js"],
    )
    with contextlib.ExitStack() as stack:
        served = stack.enter_context(exporter("--profile", FOLLOW))
        top = stack.enter_context(own_cgroup("churn"))
        cgroups = {name: top.child(name) for name in NAMES}
        for name, command in zip(NAMES, commands, strict=True):
            stack.enter_context(running(cgroups[name].around(*command)))
        found = {}
        for name, cgroup in cgroups.items():
            flags = (f"--cgroup={cgroup.directory}", f"--duration={SECONDS // len(NAMES)}s")
            found["hot", name] = profile(*flags, "-F", "499")[1]
        for name, cgroup in cgroups.items():
            url = debug_url(served, "pprof/profile", cgroup, since=1, to=int(time.time()))
            found["serve", name] = stacks_by_pprof(url)
    return found


@pytest.mark.parametrize("name", NAMES)
@pytest.mark.parametrize("profiler", ["hot", "serve"])
def test_a_generated_function_is_always_under_the_caller_that_it_is_named_for(
    profiles, profiler, name
):
    # Each function's name has the digit of the one function that calls it, which is random.
    right = wrong = unnamed = 0
    for stack, count in profiles[profiler, name].counts.items():
        if found := re.search(
            r"via(\d)[^;]*;[^;]*(?:[mM]ade_(\d)_\d|\[unknown\] in J|in Python)", stack
        ):
            right += count * (found[1] == found[2])
            wrong += count * (found[2] not in (None, found[1]))
            unnamed += count * (found[2] is None)
    print(f"{right} right, {wrong} wrong, {unnamed} without a name")
    assert wrong == 0
    assert right > 0
