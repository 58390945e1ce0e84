"""No include runs against the order of the modules."""

import pytest
from modules import order_faults

from support.host.processes import ROOT


def test_this_tree_keeps_to_its_order():
    faults = order_faults(ROOT)
    assert not faults, "\n".join(faults)


@pytest.fixture
def tree(tmp_path):
    """Two modules, whose order is not the alphabet's."""
    files = {
        "CMakeLists.txt": "set(PMUSCOPE_MODULES\n  low  # plain (no library)\n  high)\n",
        "bpf/abi.h": "",
        "exporter/low/low.h": '#include <string>\n#include "bpf/abi.h"\n',
        "exporter/high/high.h": '#include "low/low.h"\n#include "count.skel.h"\n',
        "exporter/high/high.cpp": '#include "high/high.h"\n',
        "tests/helper.h": "",
    }
    for name, text in files.items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(text)
    assert order_faults(tmp_path) == []
    return tmp_path


@pytest.mark.parametrize(
    ("file", "line"),
    [
        ("exporter/low/wrong.cpp", '#include "high/high.h"'),
        ("exporter/low/wrong.h", "#  include <high/high.h>"),
        ("exporter/low/wrong.h", '#include "../high/high.h"'),
        ("exporter/low/wrong.h", '#include "exporter/high/high.h"'),
        ("exporter/high/wrong.h", '#include "tests/helper.h"'),
        ("bpf/wrong.bpf.c", '#include "low/low.h"'),
    ],
)
def test_a_wrong_include_is_named(tree, file, line):
    (tree / file).write_text(f"// A comment.\n{line}\n")
    (fault,) = order_faults(tree)
    assert fault.startswith(f"{file}:2 includes ")


def test_a_folder_that_is_not_listed_is_named(tree):
    (tree / "exporter/new").mkdir()
    (tree / "exporter/new/new.h").touch()
    (fault,) = order_faults(tree)
    assert fault.startswith("exporter/new/new.h is in no module")
