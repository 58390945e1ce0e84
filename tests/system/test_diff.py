"""pmuscope diff, on what stat has just written and on published measurements."""

import json
import re

import pytest

from support.host.processes import ROOT
from support.product.commands import HOT_WORKLOAD, pmuscope
from support.product.known_counts import (
    faults_of,
)

DATA = ROOT / "tests/unit/cli/results/data"


@pytest.fixture(scope="module")
def results(tmp_path_factory):
    """Two results, of which the second has twice the page faults."""
    directory = tmp_path_factory.mktemp("results")
    files = [directory / "good.json", directory / "bad.json"]
    for file, pages in zip(files, ["20000", "40000"], strict=True):
        file.write_text("longer than a result\n" * 1000)
        run = pmuscope("stat", "--json", "-o", file, "-r2", "--", HOT_WORKLOAD, "faults", pages)
        assert run.returncode == 0, run.stderr
    return files


def test_a_doubling_is_marked(results):
    good, bad = (json.loads(file.read_text())["events"]["page_faults"]["value"] for file in results)
    assert (good, bad) == (faults_of(20000), faults_of(40000))
    run = pmuscope("diff", *results)
    assert (run.returncode, run.stderr) == (0, "")
    assert re.search(rf"page-faults +20,\d+ +40,\d+ +{bad / good:.2f}x +\*", run.stdout)


@pytest.mark.parametrize(
    ("thresholds", "status", "message"),
    [
        (["page-faults:4"], 0, ""),
        (["page_faults:1.2", "page_faults:4"], 1, "above the limit of 1.2"),
        (["page_fault:2"], 2, "the nearest is page_faults"),
        (["page_faults"], 2, "METRIC:RATIO"),
    ],
)
def test_fail_above(results, thresholds, status, message):
    run = pmuscope("diff", *(f"--fail-above={threshold}" for threshold in thresholds), *results)
    assert run.returncode == status
    assert message in run.stderr


@pytest.mark.unprivileged
def test_published_counts_give_their_published_figures():
    table = pmuscope("diff", DATA / "lock-1.json", DATA / "lock-2.json").stdout
    assert re.search(r"GHz +3\.946 +3\.491", table)
    assert len(re.findall(r"not counted +not counted", table)) == 5


@pytest.mark.unprivileged
def test_three_results_are_ranked_by_cost_per_operation():
    table = pmuscope("diff", *sorted(DATA.glob("java*.json"))).stdout
    ranked = re.findall(r"^ +\d\. .*/(\S+)\.json", table, re.MULTILINE)
    assert ranked == ["java17", "java8-no-unrolling", "java17-no-unrolling"]


def test_another_cpu_model_is_warned_of(results, tmp_path):
    other = tmp_path / "other.json"
    other.write_text(results[0].read_text().replace('"cpu_model": "', '"cpu_model": "other-'))
    run = pmuscope("diff", results[0], other)
    assert run.returncode == 0
    assert "warning: CPU models differ" in run.stderr


def test_a_file_that_is_no_result_is_refused_with_the_cause(results, tmp_path):
    (tmp_path / "cut").write_text(results[0].read_text()[:300])
    pmuscope("hot", "--json", "-o", tmp_path / "hot", "--", "true")
    for file, cause in [
        (tmp_path / "cut", "cut short"),
        (tmp_path / "hot", "`pmuscope hot`"),
        (tmp_path / "missing", "No such file"),
        ("/dev/zero", "limit of 40 MiB"),
    ]:
        run = pmuscope("diff", results[0], file)
        assert (run.returncode, run.stdout) == (2, "")
        assert str(file) in run.stderr
        assert cause in run.stderr
    assert pmuscope("diff", results[0]).returncode == 2
