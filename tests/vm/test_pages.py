"""pmuscope pages under each setting of a host, and the exporter's figures on huge pages."""

import json
import re
import shutil
import tempfile
from pathlib import Path

import pytest

from support.guests.guest import X86_5_10, X86_6_12, Guest
from support.guests.guest_pmu import SHELL
from support.host.cache import CACHE
from support.host.processes import output_of
from support.product.exporter import parse_exposition, total
from support.product.pages import MIB, largest, mapping_at, places_in

# `plant STEP...` leaves the workload running, and `pages NAME` prints the report on it.
PRELUDE = """
cd /sys/kernel/mm/transparent_hugepage
thp=$PWD
cd /tmp
mkfifo never
plant() {
  [ -z "$pid" ] || { kill $pid; wait $pid || true; } 2>/dev/null
  rm -f placed
  join='echo $$ >/sys/fs/cgroup/shop/cgroup.procs'
  sh -c "$join; exec pages_workload mib=16 $*" >placed 0<>never &
  pid=$!
  until grep -qs ready placed; do kill -0 $pid; sleep 0.1; done
}
part() { echo "<part $1>"; }
pages() { part $1; cat placed; part $1_report; pmuscope pages --json --pid=$pid; }
mkdir /sys/fs/cgroup/shop plain huge
mount -t tmpfs tmpfs plain
mount -t tmpfs -o huge=always tmpfs huge
echo 20 >/proc/sys/vm/nr_hugepages

echo never >$thp/enabled
plant asked reserved; pages never
echo madvise >$thp/enabled
plant plain shared shifted=huge/a file=plain/a; pages madvise
part try; pmuscope pages --try --yes --duration=100ms --pid=$pid 2>&1 || true
echo always >$thp/enabled; echo advise >$thp/shmem_enabled
plant plain shared file=huge/a; pages always
echo 0 >/proc/sys/vm/nr_hugepages
"""

NEWEST = """
echo never >$thp/hugepages-2048kB/enabled
plant asked; pages size
echo inherit >$thp/hugepages-2048kB/enabled

echo madvise >$thp/enabled; echo always >$thp/shmem_enabled; rm plain/* huge/*
serve
part before; scrape
plant asked shared mib=32 plain
part planted; scrape
pmuscope pages --try --yes --duration=100ms --pid=$pid >/dev/null 2>&1
part collapsed; scrape
echo never >$thp/shmem_enabled

chown -R nobody /pg; chmod 700 /pg; chmod 1777 /tmp /dev/shm
postgres() {
  flags="-D /pg -k /tmp -h '' -c shared_buffers=256MB $1"
  su nobody -c "exec /usr/local/bin/postgres $flags" 2>log &
  pid=$!
  until grep -qs 'ready to accept' log; do kill -0 $pid || { cat log; exit 1; }; sleep 0.2; done
  pmuscope pages --json --pid=$pid >report
  kill $pid; wait $pid; rm log
}
kill $pid; rm log
postgres; part postgres; cat report
remedy=$(grep -m1 nr_hugepages report)
part applied; $(echo "$remedy" | cut -d'`' -f2)
postgres "-c $(echo "$remedy" | cut -d'`' -f4)"; part postgres_after; cat report
"""

PROGRAMS = ["pmuscope", "pages_workload"]
POSTGRES = CACHE / "unpacked/postgresql-15/root"
EMPTY = "usr/local/lib/empty"  # it looks for the directory of its modules beside its own


def parts_of(output):
    parts = re.split(r"^<part (\w+)>$", output, flags=re.MULTILINE)
    return dict(zip(parts[1::2], parts[2::2], strict=True))


@pytest.fixture(scope="module")
def oldest():
    # The kernel holds back freed huge pages from its figure too, so the cgroup must be a new one.
    renew = "mv /sys/fs/cgroup/shop /sys/fs/cgroup/shop.old; mkdir /sys/fs/cgroup/shop"
    script = f"{SHELL}{PRELUDE}\n{renew}; serve; plant mib=256 asked; part v1; scrape"
    script = script.replace("/sys/fs/cgroup/shop", "/sys/fs/cgroup/memory/shop")
    return parts_of(Guest(X86_5_10, PROGRAMS, cgroups="v1").check(script))


@pytest.fixture(scope="module")
def newest():
    with tempfile.TemporaryDirectory() as directory:
        # It refuses to run as root, and root's cache is closed to others.
        root = Path(shutil.copytree(POSTGRES, f"{directory}/root", symlinks=True))
        shutil.chown(directory, "nobody")
        programs = root / "usr/lib/postgresql/15/bin"
        as_nobody = ("setpriv", "--reuid=nobody", "--regid=nogroup", "--clear-groups")
        output_of(
            *as_nobody,
            "env",
            "TZ=GMT",
            programs / "initdb",
            "-N",
            "--no-locale",
            "--wal-segsize=1",
            f"{directory}/pg",
            cwd=Path(directory),
        )
        zones = "usr/share/postgresql/15/timezonesets"
        files = {"/pg": Path(directory, "pg"), zones: root / zones, EMPTY: ""}
        guest = Guest(X86_6_12, PROGRAMS, [programs / "postgres"], files, memory_mib=2048)
        return parts_of(guest.check(SHELL + PRELUDE + NEWEST, timeout=600))


def found(parts, name):
    report = json.loads(parts[f"{name}_report"])
    mappings = {step: mapping_at(report, at) for step, at in places_in(parts[name]).items()}
    assert {each["resident_bytes"] for each in mappings.values()} == {16 * MIB}
    return {
        step: (each["reason"], each["huge_bytes"] // MIB) for step, each in mappings.items()
    }, mappings


OLDEST, NEWEST_KERNEL = pytest.mark.xdist_group("pages_5.10"), pytest.mark.xdist_group("pages_6.12")


@pytest.mark.parametrize(
    "kernel", [pytest.param("oldest", marks=OLDEST), pytest.param("newest", marks=NEWEST_KERNEL)]
)
def test_the_reasons_that_take_a_setting_of_the_host(kernel, request):
    parts = request.getfixturevalue(kernel)
    assert found(parts, "never")[0] == {"asked": ("host_off", 0), "reserved": ("hugetlbfs", 16)}
    reasons, mappings = found(parts, "madvise")
    assert reasons == {
        "plain": ("not_requested", 0),
        "shared": ("shared_memory_off", 0),
        "file": ("shared_memory_off", 0),
        "shifted": ("too_small", 0),
    }
    assert "Remount /tmp/plain with `huge=within_size`" in mappings["file"]["remedy"]
    assert found(parts, "always")[0] == {
        "plain": ("huge", 16),
        "shared": ("not_requested", 0),
        "file": ("huge", 16),
    }


@OLDEST
def test_a_kernel_that_cannot_collapse_says_so(oldest):
    (line,) = oldest["try"].strip().splitlines()
    assert "needs Linux 6.1" in line


@OLDEST
def test_cgroup_v1_has_only_the_figures_that_it_knows(oldest):
    samples = parse_exposition(oldest["v1"])
    ours = {series.partition("{")[0] for series in samples if '"/shop"' in series}
    assert {name for name in ours if re.search("huge|page_table", name)} == {
        "pmuscope_cgroup_memory_anon_huge_bytes"
    }
    # Each of this kernel's two CPUs keeps up to 32 huge pages out of the figure.
    huge = total(samples, "pmuscope_cgroup_memory_anon_huge_bytes", '"/shop"')
    assert (256 - 2 * 64) * MIB <= huge <= 256 * MIB
    assert total(samples, "pmuscope_node_huge_page_info", 'enabled="always"') == 1


@NEWEST_KERNEL
def test_a_sizes_own_setting_is_named(newest):
    reasons, mappings = found(newest, "size")
    assert reasons == {"asked": ("host_off", 0)}
    assert "hugepages-2048kB/enabled" in mappings["asked"]["remedy"]


@NEWEST_KERNEL
def test_the_exporters_figures_match_what_was_planted(newest):
    before, planted, collapsed = (
        parse_exposition(newest[name]) for name in ("before", "planted", "collapsed")
    )

    def shop(samples, name):
        return total(samples, f"pmuscope_cgroup_{name}", '"/shop"')

    def rise(name, earlier, later):
        return shop(later, name) - shop(earlier, name)

    assert (
        shop(planted, "memory_anon_huge_bytes")
        == shop(planted, "memory_shared_huge_bytes")
        == 16 * MIB
    )
    assert [
        series for series in planted if "memory_file_huge_bytes" in series and "/shop" in series
    ]
    assert shop(planted, "memory_file_huge_bytes") == 0
    assert 48 * MIB / 512 <= shop(planted, "memory_page_table_bytes") < 0.3 * MIB
    assert rise("huge_page_collapses_total", planted, collapsed) == 16
    assert shop(collapsed, "memory_anon_huge_bytes") == 48 * MIB
    faults = "pmuscope_node_huge_page_faults_total"
    assert planted[faults] - before[faults] == 8
    # The kernel counts those of shared memory for a cgroup too.
    assert rise("huge_page_faults_total", before, planted) == 16
    assert planted["pmuscope_node_huge_page_fallbacks_total"] == 0
    assert total(planted, "pmuscope_node_huge_page_info", 'enabled="madvise"') == 1


@NEWEST_KERNEL
def test_the_printed_remedy_puts_postgresqls_buffers_on_huge_pages(newest):
    before, after = (
        largest(json.loads(newest[name]), "shared") for name in ("postgres", "postgres_after")
    )
    print(before, after)
    assert (before["reason"], before["huge_bytes"]) == ("shared_memory_off", 0)
    assert (
        after["reason"] == "hugetlbfs" and after["huge_bytes"] == after["resident_bytes"] > 8 * MIB
    )
