"""serve --profile on the counters that already count TLB misses."""

from dataclasses import replace

import pytest

from support.guests.guest_pmu import SHELL, UNTHROTTLED
from support.product.always_on import ALWAYS_ON_IN_GUEST, stacks_on_page
from support.product.exporter import parse_exposition, total
from support.product.profiles import CHAIN

# The emulator resizes its TLB as it goes, so only pages that collide in it miss a known number of
# times. Naming takes the reader seconds here, in which few samples are kept. So the program starts
# when the reader has caught up, and runs for several times as long.
# Samples are read in order, so `catch_up` waits for a later one. It looks for a process's name,
# since the functions of one that ends while the reader is busy are never named.
SCRIPT = """
catch_up() {
  until page "event=page_faults&cgroup=$1" | grep -q tlb_workload; do
    inside $1 tlb_workload loop --count=1
    sleep 2
  done
  echo "caught up in $1"
}
for start in serve serve_profiles; do
  $start
  echo "$start is up"
  inside /known tlb_workload data --count=5000000
  if [ $start != serve ]; then
    cp /usr/local/bin/basket_workload bad
    catch_up /before
    inside /shop ./bad misses 12000
    rm bad
    catch_up /shop
    page 'event=dtlb_walks&cgroup=/shop'
  fi
  echo '<part>'; scrape; echo '<part>'
  kill $!; wait; rm log
done
"""


def test_profiling_changes_no_count_and_keeps_the_chain_of_a_deleted_program():
    guest = replace(UNTHROTTLED, targets=["pmuscope", "basket_workload", "tlb_workload"])
    output = guest.check(SHELL + ALWAYS_ON_IN_GUEST + SCRIPT, timeout=300)
    _, plain, page, profiled, _ = output.split("<part>")
    without, with_it = (
        total(parse_exposition(text), "pmuscope_cgroup_dtlb_walks_total", '"/known"')
        for text in (plain, profiled)
    )
    stacks = stacks_on_page(page)
    print(without, with_it, stacks.count(""), stacks)
    assert with_it == pytest.approx(without, rel=0.02)
    assert without == pytest.approx(5_000_000, rel=0.02)
    assert stacks.share(f"^bad;_start;.*{CHAIN}", among="^bad") > 0.9, stacks
    samples = parse_exposition(profiled)
    of_function = total(samples, "pmuscope_function_dtlb_walks_total", '"render_basket"')
    of_program = total(samples, "pmuscope_process_dtlb_walks_total", '"bad"')
    assert of_function == pytest.approx(of_program, rel=0.1)
