"""The settings of the rules, through the chart and through `pmuscope rules`."""

import json
import re

import pytest
import yaml

from support.host.processes import output_of
from support.monitoring.boards import BOARDS, rule_groups
from support.monitoring.servers import PROMETHEUS_2, PROMETHEUS_3, program
from support.product.commands import pmuscope
from support.product.documented import code_under
from support.shipping.chart import CHART, only, render

FORMS = json.loads((CHART / "files/settings.json").read_text())["forms"]
DOCUMENTED = code_under("alerts.md", "Tuning the alerts")


def extreme(end):
    """Every number and window at one end of its range."""
    thresholds = {name: form[end] for name, form in FORMS["thresholds"].items()}
    windows = {name: f"{form[end]}m" for name, form in FORMS["windows"].items()}
    selectors = {
        "clusterLabel": "region",
        "targets": [r'a=~"b\\.c"', 'd!=""'],
        "exporterJobs": '"x" #: y',
    }
    rules = {"thresholds": thresholds, "windows": windows, "selectors": selectors}
    return yaml.safe_dump({"rules": rules | {"labels": {"tier": "1"}}})


def by_name(groups):
    for rule in (rule for group in groups for rule in group["rules"]):
        rule["expr"] = rule["expr"].rstrip()
    return {group["name"]: group for group in groups}


def from_chart(values):
    manifests = render(
        "--set=prometheusRule.enabled=true,dashboards.enabled=true", f"--values={values}"
    )
    texts = {name: text for each in manifests for name, text in each.get("data", {}).items()}
    boards = {name.removeprefix("pmuscope-"): json.loads(text) for name, text in texts.items()}
    return by_name(only("PrometheusRule", manifests)["spec"]["groups"]), boards


def from_command(values, server=PROMETHEUS_2):
    output = values.parent / "tuned"
    done = pmuscope("rules", f"--values={values}", f"--output={output}")
    assert done.returncode == 0, done.stderr
    files = sorted(output.glob("rules/*.yaml"))
    output_of(program(server, "promtool"), "check", "rules", *files)
    groups = [group for file in files for group in yaml.safe_load(file.read_text())["groups"]]
    return by_name(groups), {f.name: json.loads(f.read_text()) for f in output.glob("dashboards/*")}


@pytest.fixture
def values(tmp_path):
    return tmp_path / "values.yaml"


def test_no_settings_give_the_shipped_files(values):
    values.write_text("rules: {}")
    boards = {f"{name}.json": board for name, board in BOARDS.items()}
    assert from_command(values) == (by_name(rule_groups()), boards)


@pytest.mark.parametrize(
    "text", [DOCUMENTED, extreme("least"), extreme("most")], ids=["manual", "least", "most"]
)
@pytest.mark.parametrize("server", [PROMETHEUS_2, PROMETHEUS_3])
def test_the_chart_and_the_command_give_the_same_valid_files(values, text, server):
    values.write_text(text)
    groups, boards = from_command(values, server)
    assert (groups, boards) == from_chart(values)
    assert "<<" not in json.dumps([groups, boards])


def test_each_setting_is_used():
    templates = "".join(file.read_text() for file in CHART.glob("files/rules/*"))
    used = {name for sums in re.findall("<<(.+?)>>", templates) for name in sums.split("+")}
    sections = ("thresholds", "windows", "selectors")
    assert used == {"runbookUrl"} | {f"{s}.{name}" for s in sections for name in FORMS[s]}


def test_the_manuals_example_does_what_it_says(values):
    values.write_bytes(b"\xef\xbb\xbf" + DOCUMENTED.replace("\n", "\r\n").encode())
    groups, boards = from_command(values)
    alerts = {rule["alert"]: rule for rule in groups["pmuscope.regressions"]["rules"]}
    tlb = alerts["TLBMissRegression"]
    assert "IPCRegression" not in alerts
    assert re.search(r"baseline\S+ > 3\n", tlb["expr"]) and tlb["for"] == "20m"
    assert tlb["labels"] == {"severity": "warning", "tlb": "data", "team": "sre"}
    assert tlb["annotations"]["runbook_url"].endswith("pmuscope/runbook#tlbmissregression")
    assert alerts["CPUContention"]["labels"] == {"severity": "critical", "team": "sre"}
    expressions = " ".join(rule["expr"] for group in groups.values() for rule in group["rules"])
    assert set(
        re.findall(r"\bpmuscope_\w+(?<!:)\{(.{16})", re.sub(r":pmuscope_", "", expressions))
    ) == {'env="production"'}
    assert r"workload!~`session-.*\.scope|batch-.*`" in expressions
    assert '{"value": 0.3, "color": "orange"}' in json.dumps(boards["fleet.json"])


def test_a_fraction_may_come_from_the_command_line():
    manifests = render("--set=prometheusRule.enabled=true,rules.thresholds.contention=0.35")
    assert "contention:ratio > 0.35" in json.dumps(only("PrometheusRule", manifests))


@pytest.mark.parametrize(
    ("setting", "named"),
    [
        ("thresholds: {walkfactor: 3}", "walkfactor"),
        ("thresholds: {contention: 20}", "contention"),
        ("thresholds: {contention: '20'}", "contention"),
        ("thresholds: {walkFactor: 3x}", "walkFactor"),
        ("windows: {recent: 30}", "recent"),
        ("windows: {evaluation: 10m}", "evaluation"),
        ("selectors: {targets: [env=production]}", "targets"),
        ("selectors: {ignoredWorkloads: 'a`b'}", "ignoredWorkloads"),
        ("disabled: [pmuscope.baselines]", "disabled"),
        (r"""selectors: {targets: ['a=~"1\.2"']}""", "targets"),
        ("{selectors: {clusterLabel: region}, labels: {region: eu}}", "region"),
        ("labels: {namespace: shop}", "namespace"),
        ("alertLabels: {NoSuchAlert: {a: b}}", "NoSuchAlert"),
    ],
)
def test_both_refuse_a_wrong_setting_by_name(values, setting, named):
    values.write_text(f"rules:\n  {setting}\n")
    done = pmuscope("rules", f"--values={values}", f"--output={values.parent}/tuned")
    assert done.returncode == 2 and f"values.yaml:2: {named}: " in done.stderr
    assert not (values.parent / "tuned").exists()
    with pytest.raises(RuntimeError) as error:
        from_chart(values)
    assert named in str(error.value).partition("\n")[2]
