"""serve --profile: its series, its routes and its processes."""

import contextlib
import os
import re
import shutil
import signal
import time
import urllib.error
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

import pytest
from selenium.webdriver.common.by import By

from support.host.cgroups import FOLLOW, own_cgroup
from support.host.http import get
from support.host.processes import output_of, process_files, running, wait_for
from support.product.always_on import (
    function_shares,
    growth,
    helpers_of,
    pprof,
    stacks_by_pprof,
    stacks_on_page,
)
from support.product.commands import pmuscope
from support.product.exporter import Exporter, exporter, total
from support.product.profiles import BASKET, CHAIN, basket_with_footer

HOSTILE = '</script>"{x}\\'
NAMING = {"DAC_READ_SEARCH": 2, "SYS_PTRACE": 19, "SYSLOG": 34, "CHECKPOINT_RESTORE": 40}


@dataclass
class Minute:
    served: Exporter
    paths: dict
    scrapes: list
    good: tuple
    """From and to."""
    bad: tuple

    def url(self, route, cgroup, **query):
        query["cgroup"] = self.paths[cgroup]
        return f"{self.served.url}/debug/{route}?" + "&".join(f"{k}={v}" for k, v in query.items())


@pytest.fixture(scope="module")
def minute(tmp_path_factory):
    """A busy, a small and a greedy cgroup, and a service whose bad deploy has ended."""
    directory = tmp_path_factory.mktemp("profile")
    with (
        own_cgroup("profile") as top,
        exporter("--profile", FOLLOW) as served,
        contextlib.ExitStack() as stack,
    ):
        cgroups = {name: top.child(name) for name in ("busy", "small", "maze", "shop")}
        basket = basket_with_footer(HOSTILE, directory / BASKET.name)
        for name, *work in [
            ("busy", "shares", "0"),
            ("small", "shares", "150000"),
            ("maze", "maze", "300"),
        ]:
            stack.enter_context(running(cgroups[name].around(basket, *work)))
        scrapes, windows = [served.scrape()], []
        for version, pages in [("good", "0"), ("bad", "300")]:
            program = basket_with_footer(HOSTILE, directory / version)
            began = int(time.time()) + 1
            with running(cgroups["shop"].around(program, "requests", pages)):
                for _ in range(10):
                    time.sleep(3)
                    scrapes.append(served.scrape())
            program.unlink()
            windows.append((began, int(time.time())))
        paths = {name: cgroup.path for name, cgroup in cgroups.items()}
        yield Minute(served, paths, scrapes, *windows)


def test_known_shares_are_found_within_a_minute(minute):
    cpu, faults = (
        function_shares(minute.scrapes[-1], stem, minute.paths["busy"])
        for stem in ("cpu_seconds", "page_faults")
    )
    print(cpu, faults)
    assert (cpu["first_quarter"], cpu["other_quarters"]) == pytest.approx((0.25, 0.75), abs=0.1)
    assert (faults[HOSTILE], faults["render_basket"]) == pytest.approx((0.25, 0.75), abs=0.1)


@pytest.mark.parametrize("stem", ["cpu_seconds", "page_faults"])
def test_a_small_cgroup_gets_samples_beside_busy_ones(minute, stem):
    def samples_and_count(name):
        stacks = stacks_by_pprof(minute.url("pprof/profile", name, event=stem, **{"from": 0}))
        count = total(minute.scrapes[-1], f"pmuscope_cgroup_{stem}_total", minute.paths[name])
        return stacks.count(""), count

    (small, small_count), (big, big_count) = map(samples_and_count, ("small", "maze"))
    print(small, small_count, big, big_count)
    assert big_count > 5 * small_count
    # With one rate for all, these would be equal, and the small one would have a few.
    assert small >= 20 and small / small_count > 1.2 * big / big_count


def test_functions_add_up_to_their_cgroup_and_never_fall(minute):
    for before, after in zip(minute.scrapes, minute.scrapes[1:], strict=False):
        assert all(after[series] >= before[series] for series in before if "_function_" in series)
        for stem in ("cpu_seconds", "page_faults"):
            for path in minute.paths.values():
                whole = total(after, f"pmuscope_cgroup_{stem}_total", f'"{path}"')
                assert total(
                    after, f"pmuscope_function_{stem}_total", f'"{path}"'
                ) == pytest.approx(whole)
    assert whole > 100_000


def test_a_new_function_gets_its_series_and_its_faults(minute):
    shop = minute.paths["shop"]
    assert "render_basket" not in function_shares(minute.scrapes[10], "page_faults", shop)
    assert (
        function_shares(growth(minute.scrapes[15], minute.scrapes[20]), "page_faults", shop)[
            "render_basket"
        ]
        > 0.9
    )


def test_an_ended_version_whose_binary_is_deleted_keeps_its_chain(minute):
    window = dict(zip(("from", "to"), minute.bad, strict=True), event="page_faults")
    by_pprof = stacks_by_pprof(minute.url("pprof/profile", "shop", **window))
    on_page = stacks_on_page(get(minute.url("flamegraph", "shop", **window)).text)
    for stacks in (by_pprof, on_page):
        assert stacks.share(f"_start;__libc_start_main;.*{CHAIN}") > 0.9, stacks
    faults = total(
        growth(minute.scrapes[10], minute.scrapes[20]),
        "pmuscope_cgroup_page_faults_total",
        minute.paths["shop"],
    )
    assert on_page.count("") == pytest.approx(faults, rel=0.25)


def test_a_tenant_with_endless_stacks_loses_only_its_own_detail(minute):
    maze, busy = (
        stacks_on_page(get(minute.url("flamegraph", name)).text) for name in ("maze", "busy")
    )
    assert maze.share(r"\[too many stacks\]") > 0.5, maze
    assert busy.share("^basket_workload;_start;") > 0.95, busy
    assert minute.scrapes[-1]["pmuscope_profile_memory_bytes"] < 4e6


def test_a_coming_window_is_served_in_time_as_scrapers_want_it(minute):
    raw = pprof("-raw", minute.url("pprof/profile", "busy", seconds=3))
    assert "PeriodType: cpu nanoseconds" in raw and "Duration: 3s" in raw
    assert "other_quarters" in raw and f"cgroup:[{minute.paths['busy']}]" in raw
    assert "pid:" not in raw


def differences(minute, route):
    names = ("from", "to", "base_from", "base_to")
    return minute.url(
        route,
        "shop",
        event="page_faults",
        **dict(zip(names, minute.bad + minute.good, strict=True)),
    )


def test_pprof_shows_the_difference(minute):
    rows = pprof("-top", "-cum", differences(minute, "pprof/profile"))
    assert int(re.search(r"(\d+) +\S+% +render_basket\n", rows)[1]) > 50_000, rows
    assert "pprof::base" in pprof("-raw", differences(minute, "pprof/profile"))


def test_the_page_of_differences_marks_the_new_function(minute, browser):
    browser.get(differences(minute, "flamegraph"))
    boxes = {box.text: box for box in browser.find_elements(By.CSS_SELECTOR, "#graph div")}
    new = browser.find_element(By.CSS_SELECTOR, "#changes .new")
    assert new.is_displayed() and browser.find_elements(By.ID, "legend") == []
    assert boxes["render_basket"].value_of_css_property("background") == new.value_of_css_property(
        "background"
    )
    assert boxes["main"].get_attribute("class") == "doubled"
    notes = browser.find_element(By.ID, "notes").text
    assert re.search(r"render_basket rose from 0 to [\d,]+ a second", notes), notes
    assert len(browser.find_elements(By.TAG_NAME, "script")) == 2
    assert browser.execute_script("return document.documentElement.scrollWidth <= innerWidth")
    assert [line for line in browser.get_log("browser") if "favicon" not in line["message"]] == []


def refusal(url):
    with pytest.raises(urllib.error.HTTPError) as error:
        get(url)
    return error.value.code, error.value.read().decode()


@pytest.mark.parametrize(
    ("query", "status", "reason"),
    [
        ("from={now}&to={before}", 400, "is not before"),
        ("from={later}&to={later}0", 400, "future"),
        ("from=1000&to=2000", 410, "kept only from"),
        ("event=cycles", 400, "choose from cpu_seconds, page_faults"),
    ],
)
def test_a_bad_request_gets_its_reason(minute, query, status, reason):
    now = int(time.time())
    query = query.format(now=now, before=now - 5, later=now + 600)
    for route in ("pprof/profile", "flamegraph"):
        code, text = refusal(f"{minute.served.url}/debug/{route}?{query}")
        assert code == status and reason in text


def test_too_many_requests_are_refused_and_scrapes_go_on(minute):
    def status(_):
        try:
            return get(minute.url("pprof/profile", "busy", seconds=4)) and 200
        except urllib.error.HTTPError as error:
            assert "try again" in error.read().decode()
            return error.code

    with ThreadPoolExecutor(20) as pool:
        statuses = pool.map(status, range(20))
        assert minute.served.scrape()["pmuscope_profile_reader_up"] == 1
    assert sorted(statuses) == [200] * 16 + [429] * 4


def capabilities(pid):
    texts = "".join(process_files(pid, "task", "status"))
    masks = [
        int(mask, 16) for mask in re.findall(r"^Cap(?:Prm|Eff|Amb):\t(\w+)", texts, re.MULTILINE)
    ]
    return {bit for mask in masks for bit in range(64) if mask >> bit & 1}


def test_a_reader_that_crashes_is_started_again_and_counting_goes_on(minute):
    served = minute.served
    before = served.scrape()
    os.kill(helpers_of(served.process.pid)["reader"], signal.SIGKILL)

    def restarted():
        now = served.scrape()
        return (
            now["pmuscope_profile_reader_restarts_total"] == now["pmuscope_profile_reader_up"] == 1
            and now
        )

    after = growth(before, wait_for(restarted, "a new reader"))
    assert total(after, "pmuscope_cgroup_cpu_seconds_total", minute.paths["busy"]) > 0.2
    # Its start, and the requests before this one, have used up budget, so samples may be few.
    url = minute.url("pprof/profile", "busy", seconds=2)
    wait_for(lambda: stacks_by_pprof(url).count("^_start;.*_quarter"), "whole stacks again")
    assert "the reader of stacks has stopped" in served.log.read_text()


def test_only_the_reader_may_read_others_files_and_the_routes_need_the_password(tmp_path):
    web, config = tmp_path / "web.yml", tmp_path / "pmuscope.yaml"
    web.write_text("basic_auth_users:\n  someone: $2b$04$" + "." * 53 + "\n")
    config.write_text("profile: true\nprofile.retention: 10m\n")
    with exporter(f"--config.file={config}", f"--web.config.file={web}") as served:
        for route in ("pprof/profile", "flamegraph"):
            assert refusal(f"{served.url}/debug/{route}")[0] == 401
        pid = served.process.pid
        reader = wait_for(lambda: helpers_of(pid).get("reader"), "the reader")
        wait_for(lambda: capabilities(reader) == set(NAMING.values()), "the reader to settle")
        assert not capabilities(pid) & set(NAMING.values())
        helpers = helpers_of(pid).values()

    def has_ended(each):
        status = Path(f"/proc/{each}/status")
        return not status.exists() or "zombie" in status.read_text()

    wait_for(lambda: all(map(has_ended, helpers)), "its processes to end")


def test_a_counter_is_sampled_as_it_counts_and_an_ended_program_is_let_go(tmp_path):
    program = shutil.copy(BASKET, tmp_path / "shop")
    flags = ("--profile", "--events=page-faults:u", "--profile.events=Page-Faults:u", FOLLOW)
    with own_cgroup("counter") as cgroup, exporter(*flags) as served:
        output_of(*cgroup.around(program, "bursts", "3000"))
        page = get(f"{served.url}/debug/flamegraph?event=page_faults_u&cgroup={cgroup.path}")
        stacks, samples = stacks_on_page(page.text), served.scrape()
        assert total(samples, "pmuscope_cgroup_page_faults_u_total", cgroup.path) == pytest.approx(
            600_000, rel=0.002
        )
        assert stacks.share("main;.*handle_request;render_basket") == pytest.approx(
            0.75, abs=0.2
        ), stacks
        reader = helpers_of(served.process.pid)["reader"]
        wait_for(
            lambda: str(program) not in process_files(reader, "fd", read=os.readlink),
            "its file to be closed",
        )


def test_without_the_flag_the_routes_say_so():
    with exporter() as served:
        assert refusal(f"{served.url}/debug/flamegraph") == (
            404,
            "Profiling is off; start the exporter with --profile.\n",
        )
        assert not [
            series for series in served.scrape() if re.match("pmuscope_(function|profile)", series)
        ]
        assert helpers_of(served.process.pid) == {}


@pytest.mark.parametrize(
    ("events", "reason"),
    [("branch-misses", "add it to --events"), ("context-switches", "cannot be profiled")],
)
def test_an_event_that_cannot_be_profiled_is_refused(events, reason):
    run = pmuscope("--web.listen-address=127.0.0.1:0", "--profile", f"--profile.events={events}")
    assert run.returncode == 2 and reason in run.stderr
