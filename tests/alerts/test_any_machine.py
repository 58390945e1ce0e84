"""The alerts that need no PMU, from real work on this machine."""

import contextlib
import gzip
import re
import time
from functools import partial
from types import SimpleNamespace

import host
import pytest
import scene

from support.host.http import get
from support.host.processes import wait_for
from support.monitoring.alertmanager import alertmanager, webhook
from support.monitoring.boards import BOARDS, interpolate, panel_titled
from support.monitoring.prometheus import prometheus
from support.monitoring.servers import PROMETHEUS_3, VICTORIAMETRICS, program
from support.monitoring.victoriametrics import victoriametrics, vmalert
from support.product.always_on import stacks_on_page
from support.product.profiles import CHAIN

OURS = "|".join([scene.STEADY, host.VICTIM, host.FAULTING, host.UNMAPPING])


@contextlib.contextmanager
def other_rulers(stage):
    """They take only idle time, or they would be noisy neighbours themselves."""
    idle = ["chrt", "--idle", "0"]
    with scene.configured(stage) as config:
        scraping = {key: config[key] for key in ("global", "scrape_configs")}
        with (
            prometheus(config, command=[*idle, program(PROMETHEUS_3, "prometheus")]) as latest,
            victoriametrics(scraping, idle) as store,
            vmalert(store, config["rule_files"][0], idle) as ruler,
        ):
            yield store, {PROMETHEUS_3: latest, VICTORIAMETRICS: ruler}


@pytest.fixture(scope="module")
def play(tmp_path_factory):
    received = []
    with (
        webhook(received) as url,
        alertmanager(tmp_path_factory.mktemp("alertmanager"), url) as address,
        host.on_host() as stage,
        other_rulers(stage) as (store, others),
        scene.watching(stage, address) as watching,
    ):
        scene.wait_for_baseline(watching)
        # VictoriaMetrics shows a new series up to ten seconds late, at each step of the rules. With
        # less history its alert would wait for a baseline, and "before" would reach into the rise.
        faults = f'workload:pmuscope_events:per_cpu_second{{workload="{host.FAULTING}"}}'
        aged = f"{faults} offset {scene.BASELINE_SECONDS}s"
        wait_for(partial(store.query, aged), "as much history in VictoriaMetrics", 600)
        assert watching.query(f'ALERTS{{workload=~"{OURS}",alertstate="firing"}}') == []
        deployed = int(time.time())
        stage.regress()
        yield SimpleNamespace(
            server=watching, others=others, stage=stage, received=received, deployed=deployed
        )


@pytest.fixture
def server(play):
    return play.server


def text_of(server, name, workload):
    return wait_for(partial(scene.firing_text, server, name, workload), name, 240)


def rise_in(text):
    return map(int, re.search(r"rose from (\d+) to (\d+)\.", text).groups())


def test_a_noisy_neighbour_is_named(server):
    text = text_of(server, "CPUContention", host.VICTIM)
    assert "It waits most on this-host." in text
    assert int(re.search(rf"It waits for {host.NEIGHBOUR} \((\d+)%\)", text)[1]) > 20


def test_a_rise_in_faults_is_reported(server):
    before, after = rise_in(text_of(server, "PageFaultRegression", host.FAULTING))
    # 2 and then 200 faults, for each 2 ms of work and the time of the faults themselves.
    assert 500 < before <= 1000
    assert 10_000 < after <= 100_000


@pytest.mark.parametrize("kind", [PROMETHEUS_3, VICTORIAMETRICS])
def test_other_servers_report_it_too_and_name_the_function(play, kind):
    ruler = play.others[kind]

    # The text looks up the alert's own series. VictoriaMetrics shows a new series after up to ten
    # seconds, which here is all the time that the alert is pending.
    def whole_text():
        text = text_of(ruler, "PageFaultRegression", host.FAULTING)
        return "function" in text and text

    text = wait_for(whole_text, "a function in the text")
    before, after = rise_in(text)
    assert 500 < before <= 1000 and 10_000 < after <= 100_000
    assert "The function that rose most is render_basket, from 0 to " in text
    assert not scene.firing_text(ruler, "PageFaultRegression", scene.STEADY)
    assert {rule["health"] for g in ruler.api("rules")["groups"] for rule in g["rules"]} == {"ok"}


def test_a_munmap_loop_in_a_threaded_program_is_reported(server):
    before, after = rise_in(text_of(server, "TLBShootdownRegression", host.UNMAPPING))
    assert before < 100 and after > 1000


def test_the_steady_service_is_judged_and_has_not_regressed(server):
    text_of(server, "PageFaultRegression", host.FAULTING)
    ours = f'workload="{scene.STEADY}"'
    assert server.query(f"workload:pmuscope_events:baseline_per_cpu_second{{{ours}}}")
    assert server.query(f'count_over_time(ALERTS{{{ours},alertname=~".+Regression"}}[1h])') == []


def answers(server, board, panel, **chosen):
    choices = {"__range": "30s", "__interval": "2s", "__rate_interval": "6s"}
    choices |= dict.fromkeys(("workload", "workload_a", "workload_b"), host.VICTIM)
    choices["instance"] = "this-host"
    for target in panel["targets"]:
        query = interpolate(board, target["expr"], choices | chosen)
        yield server.api("query", query=query, time=time.time())["result"]


@pytest.mark.parametrize("name", BOARDS)
def test_each_first_screen_is_full_with_no_pmu(server, name):
    text_of(server, "CPUContention", host.VICTIM)
    board, rows_on_a_laptop = BOARDS[name], 20
    first = [p for p in board["panels"] if p["gridPos"]["y"] < rows_on_a_laptop and "targets" in p]
    assert len(first) >= 5
    empty = [panel for panel in first if not any(answers(server, board, panel))]
    assert [p["title"] for p in empty] in ([], ["TLB regressions"]), "that one says: not measured"


@pytest.mark.parametrize(("name", "title"), [("workload", "Neighbours"), ("node", "Who delays")])
def test_the_dashboards_name_the_neighbour(server, name, title):
    text_of(server, "CPUContention", host.VICTIM)
    rows = next(answers(server, BOARDS[name], panel_titled(BOARDS[name], title)))
    ours = [row for row in rows if row["metric"].get("workload", host.VICTIM) == host.VICTIM]
    assert (
        max(ours, key=lambda row: float(row["value"][1]))["metric"]["by_workload"] == host.NEIGHBOUR
    )


def test_fleet_lists_both_regressions(server):
    text_of(server, "TLBShootdownRegression", host.UNMAPPING)
    board = BOARDS["fleet"]
    *_, changes = answers(server, board, panel_titled(board, "Page faults and shootdowns"))
    risen = {
        (r["metric"]["workload"], r["metric"]["event"]) for r in changes if float(r["value"][1]) > 2
    }
    assert {(host.FAULTING, "page_faults"), (host.UNMAPPING, "tlb_shootdowns")} <= risen


def test_the_dashboards_rank_the_new_function_first(play):
    text_of(play.server, "PageFaultRegression", host.FAULTING)
    chosen = dict.fromkeys(("workload", "workload_a", "workload_b"), host.FAULTING)
    chosen |= {"offset_a": f"{int(time.time()) - play.deployed + 5}s", "__range": "20s"}
    for name, title, column in [("workload", "Functions", 1), ("compare", "Functions by page", 2)]:
        rows = [*answers(play.server, BOARDS[name], panel_titled(BOARDS[name], title), **chosen)]
        top = max(rows[column], key=lambda row: float(row["value"][1]))
        assert top["metric"]["function"] == "render_basket"


def test_the_webhook_names_the_function_and_its_chain_outlives_the_bad_version(play):
    def description():
        labels = {"alertname": "PageFaultRegression", "workload": host.FAULTING}
        ours = [each for each in play.received if labels.items() <= each["labels"].items()]
        return ours and ours[0]["annotations"]["description"]

    text = wait_for(description, "the alert at the webhook", 240)
    print(text)
    rise = re.search(r"rose most is render_basket, from 0 to (\d+) per CPU-second\.", text)
    assert 10_000 < int(rise[1]) <= 100_000, text

    window = (play.deployed, int(time.time()))
    url = scene.page_of_change(play.stage, play.stage.roll_back(), "page_faults", *window)
    stacks = stacks_on_page(get(url).text)
    assert stacks.share(f"^images;_start;.*{CHAIN}") > 0.9, stacks
    profile = get(url.replace("flamegraph", "pprof/profile")).body
    assert all(name.encode() in gzip.decompress(profile) for name in CHAIN.split(";"))
