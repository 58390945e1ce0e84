"""hot and stat on a kernel PMU driver that counts TLB misses and interrupts on overflow."""

import json
import re

import pytest

from support.guests.guest import RISCV64, Guest
from support.product.commands import share
from support.product.documented import code_under
from support.product.profiles import (
    PROFILE_IN_GUEST,
    SIGNAL_CHAIN,
    assert_leads_to_the_planted_line,
    profiles_in,
)

# The instruction workload's pages have no file, so they are named as a JIT compiler would.
SCRIPT = r"""
pmuscope hot -e dTLB-load-misses --json -o data --period=5003 -- tlb_workload data --count=2000000

mkfifo ready go
tlb_workload instruction --count=2000000 --wait >ready 0<>go &
workload=$!
exec 3<ready
read -r line <&3
awk -F'[- ]' '/rwxp/ { print $1, 1000, "far_page" }' /proc/$workload/maps >/tmp/perf-$workload.map
pmuscope hot -e iTLB-load-misses --json -o instruction --period=5003 --duration=1h --pid=$workload &
until grep -q poll /proc/$!/wchan; do sleep 2; done
echo >go
read -r line <&3
kill $workload
wait $!

pmuscope stat -e dtlb-walks --ops=500000 --json -o counts -- tlb_workload data --count=500000
for file in data instruction counts; do echo "== $file"; cat $file; done

echo == profiles
profile misses -e dTLB-store-misses --period=5003 -- basket_workload misses 300
profile signal -e cpu-clock --frequency=47 -- basket_workload signal 6000
"""

# SIGUSR2 stands for the fix: the workload then keeps to a few pages.
INVESTIGATION = f"""
export CGROUP=/cart EVENT=dtlb-walks
mkdir /sys/fs/cgroup/cart
sh -c 'echo $$ >/sys/fs/cgroup/cart/cgroup.procs; exec tlb_workload data' &
echo == on_the_node
{code_under("runbook.md", "On the node")}
echo == after_the_fix
{re.sub("# Apply.*", "kill -USR2 $!", code_under("runbook.md", "Check the fix"))}
"""


@pytest.fixture(scope="module")
def reports():
    guest = Guest(RISCV64, ["pmuscope", "tlb_workload", "basket_workload"])
    output = guest.check(PROFILE_IN_GUEST + SCRIPT + INVESTIGATION, timeout=900)
    parts = re.split(r"^== (\w+)$", output, flags=re.MULTILINE)
    return dict(zip(parts[1::2], parts[2::2], strict=True))


@pytest.mark.parametrize(
    ("tlb", "functions"),
    [("data", ["load_from_pages"]), ("instruction", ["far_page", "call_into_pages"])],
)
def test_tlb_misses_are_put_in_the_code_that_causes_them(reports, tlb, functions):
    report = json.loads(reports[tlb])
    found = sum(share(report["functions"], name) for name in functions)
    print(f"{tlb}: {found:.3f} of {report['samples']} samples", report["functions"][:3])
    assert report["samples"] >= 100
    assert found >= 0.9, report["functions"][:5]


def test_tlb_misses_in_memset_lead_to_the_planted_caller_and_line(reports):
    assert_leads_to_the_planted_line(*profiles_in(reports["profiles"])["misses"])


def test_a_stack_goes_on_through_a_signal(reports):
    assert_leads_to_the_planted_line(*profiles_in(reports["profiles"])["signal"], SIGNAL_CHAIN)


def test_stat_counts_one_walk_for_each_operation(reports):
    walks = json.loads(reports["counts"])["events"]["dtlb_walks"]
    print(walks)
    assert walks["per_op"] == pytest.approx(1, rel=0.1)
    assert walks["coverage"] == 1


def test_the_documented_investigation_finds_the_code_and_shows_the_fix(reports):
    found, fixed = reports["on_the_node"], reports["after_the_fix"]
    print(found, fixed)
    assert re.search(
        r"dTLB/ki.*\n.*\n +[\d.]+ +[\d.]+ +[\d.]+ +[\d.]+ .* /cart\n.* tlb_workload", found
    )
    assert re.search(r"Hottest functions\n.*\n +(9\d|100)\.\d+% .* load_from_pages\n", found)
    # Watches whose lengths differ by 1% are compared per second, with decimals.
    assert re.search(r"dtlb-walks +[\d,.]+ +[\d,.]+ +0\.0\d+x +\*", fixed)
