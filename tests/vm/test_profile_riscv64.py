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
# A cgroup's samples arrive in order, so those of the program are all in when a later one is.
SCRIPT = """
for start in serve serve_profiles; do
  $start
  inside /known tlb_workload data --count=5000000
  if [ $start != serve ]; then
    cp /usr/local/bin/basket_workload bad
    await 'event=dtlb_walks&cgroup=/known' load_from_pages
    inside /shop ./bad misses 12000
    rm bad
    until page 'event=page_faults&cgroup=/shop' | grep -q tlb_workload; do
      inside /shop tlb_workload loop --count=1
      sleep 2
    done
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
