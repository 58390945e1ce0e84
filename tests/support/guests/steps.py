"""Many checks in one boot: a script in named steps, and the steps that several guests share."""

import re
from collections.abc import Mapping

from support.guests.guest import Guest
from support.product.profiles import CHAIN, WHOLE, marked_line, profiles_in

# Starting a program takes up to this many page faults.
START_FAULTS = 400

# A step that needs PROFILE_IN_GUEST and basket_workload.
PLANTED_FAULTS = "profile faults -e page-faults -- basket_workload faults 5000"


def run_named_steps(guest: Guest, prelude: str, steps: Mapping[str, str]) -> dict[str, str]:
    """Returns what each step printed. One that fails adds its status, and the others still run."""
    script = prelude + "\nset +e\n"
    for name, step in steps.items():
        script += f'echo "<step {name}>"\n(set -e\n{step}\n)\n'
        script += 'status=$?; [ $status = 0 ] || echo "<failed with status $status>"\n'
    # The deadline only guards against a hang.
    output = guest.check(script, timeout=1800)
    print(output)
    parts = re.split(r"<step (\w+)>\n", output)
    return dict(zip(parts[1::2], parts[2::2], strict=True))


def assert_planted_faults_have_their_chain(output: str) -> None:
    """For the step PLANTED_FAULTS. hot copies only some stacks, and all of those must be whole."""
    result, stacks = profiles_in(output)["faults"]
    assert 5000 <= result["samples"] <= 5000 + START_FAULTS
    assert stacks.count(WHOLE + CHAIN) == stacks.count("render_basket") > 0, stacks
    assert result["callers"][0]["name"] == "render_basket"
    assert result["lines"][0]["name"].endswith("/" + marked_line("planted"))
