"""serve --profile on the counters that already count TLB misses."""

import pytest

from support.guests.guest import RISCV64, Guest
from support.guests.guest_pmu import SHELL
from support.product.always_on import function_shares, stacks_on_page
from support.product.exporter import parse_exposition, total
from support.product.profiles import CHAIN

# The kernel would otherwise lower its limit on samples for the emulator's slow interrupts.
# The emulator resizes its TLB as it goes, so only pages that collide in it miss a known number of
# times. A page waits two seconds for the reader, which the emulator makes slower than that.
SCRIPT = """
echo 0 >/proc/sys/kernel/perf_cpu_time_max_percent
mkdir /sys/fs/cgroup/shop /sys/fs/cgroup/known
page() { wget -qO- 'http://127.0.0.1:19468/debug/flamegraph?event=dtlb_walks&cgroup=/shop'; }
for start in serve serve_profiles; do
  $start
  sh -c 'echo $$ >/sys/fs/cgroup/known/cgroup.procs; exec tlb_workload data --count=5000000'
  cp /usr/local/bin/basket_workload bad
  sh -c 'echo $$ >/sys/fs/cgroup/shop/cgroup.procs; exec ./bad misses 1500'
  rm bad
  if [ $start != serve ]; then
    for _ in $(seq 20); do page | grep -q render_basket && break; sleep 2; done
    page
  fi
  echo '<part>'; scrape; echo '<part>'
  kill $!; wait; rm log
done
"""


def test_profiling_changes_no_count_and_keeps_the_chain_of_a_deleted_program():
    guest = Guest(RISCV64, ["pmuscope", "basket_workload", "tlb_workload"])
    output = guest.check(SHELL + SCRIPT, timeout=300)
    _, plain, page, profiled, _ = output.split("<part>")
    without, with_it = (
        total(parse_exposition(text), "pmuscope_cgroup_dtlb_walks_total", '"/known"')
        for text in (plain, profiled)
    )
    stacks = stacks_on_page(page)
    print(without, with_it, stacks.count(""), stacks)
    assert with_it == pytest.approx(without, rel=0.02)
    assert without == pytest.approx(5_000_000, rel=0.02)
    assert stacks.share(f"^bad;_start;.*{CHAIN}") > 0.9, stacks
    assert function_shares(parse_exposition(profiled), "dtlb_walks", "/shop")["render_basket"] > 0.9
