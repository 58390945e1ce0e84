"""Each file compiles alone. The unity build lets one lean on what its neighbours include."""

import json
import os
import shlex
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from modules import includes, module_order, sources

from support.host.processes import BUILD, ROOT, finished, output_of

EXPORTER = ROOT / "exporter"


def compiler_of(module):
    """The build's command line for the module, without its input and output."""
    units = json.loads((BUILD / "compile_commands.json").read_text())
    unity = BUILD / "exporter" / module
    unit = next(unit for unit in units if Path(unit["file"]).is_relative_to(unity))
    words = shlex.split(unit["command"])
    return words[: words.index("-o")]


def errors_in(directory, compiler):
    """What the compiler says of each file under the directory that does not compile alone."""
    files = sources(directory)
    units = [file for file in files if file.suffix == ".cpp"]
    # A header that a source file begins with is proved by that file.
    proved = {directory.parent / name for unit in units for _, name in includes(unit)[:1]}
    inputs = [[unit] for unit in units]
    inputs += [["-include", file, os.devnull] for file in files if file not in {*units, *proved}]

    def check(arguments):
        return finished(*compiler, "-fsyntax-only", "-xc++", *arguments, cwd=BUILD, timeout=1800)

    with ThreadPoolExecutor(int(os.environ.get("PMUSCOPE_JOBS", os.cpu_count()))) as pool:
        return [result.stderr for result in pool.map(check, inputs) if result.returncode != 0]


@pytest.fixture(scope="module")
def standard_library(tmp_path_factory):
    """Precompiled, as it is most of each file's time. So a missing include of it is not found."""
    header = tmp_path_factory.mktemp("precompiled") / "standard.h"
    names = "algorithm chrono filesystem functional map memory mutex optional set string vector"
    header.write_text("".join(f"#include <{name}>\n" for name in names.split()))
    output_of(*compiler_of("base"), "-xc++-header", header, "-o", f"{header}.gch")
    return ["-include", header]


@pytest.mark.parametrize("module", module_order(ROOT))
def test_each_file_compiles_alone(module, standard_library):
    errors = errors_in(EXPORTER / module, [*compiler_of(module), *standard_library])
    assert not errors, "\n".join(errors)


def test_a_file_that_leans_on_another_is_found(tmp_path):
    module = tmp_path / "module"
    module.mkdir()
    (module / "type.h").write_text("#pragma once\nstruct Type {};\n")
    (module / "leaning.h").write_text("#pragma once\nType make();\n")
    (module / "whole.cpp").write_text('#include "module/type.h"\n#include "module/leaning.h"\n')
    (module / "leaning.cpp").write_text("Type value;\n")
    source, header = errors_in(module, [*compiler_of("base"), f"-I{tmp_path}"])
    assert "leaning.cpp:1" in source
    assert "leaning.h:2" in header
