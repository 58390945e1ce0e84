"""The planted chain is found in each supported release, in CPU time and in page faults."""

import pytest

from support.product import planted
from support.product.planted import JAVA, NODE, PHP, PYTHON, RUBY, ready, tell
from support.product.profiles import notes_with, profile
from support.product.releases import from_conda, in_debian_13


def conda(language, program, *releases, flags=()):
    return {
        " ".join([release, *flags[:1]]): (
            language,
            lambda r=release: [from_conda(r, program), *flags],
        )
        for release in releases
    }


def debian(language, program, in_13):
    return {
        f"host's {program}": (language, lambda: [program]),
        f"Debian 13's {in_13}": (language, lambda: in_debian_13(in_13)),
    }


RELEASES = {
    **debian(PYTHON, "/usr/bin/python3", "python3.13"),
    **debian(JAVA, "java", "/usr/lib/jvm/java-21-openjdk-amd64/bin/java"),
    **debian(PHP, "php", "php8.4"),
    **debian(RUBY, "ruby", "ruby3.3"),
    "Debian 13's node": (NODE, lambda: in_debian_13("node")),
    **conda(PYTHON, "python", *(f"python-3.{minor}" for minor in range(10, 15))),
    **conda(PYTHON, "python", "python-freethreading-3.14"),
    **conda(JAVA, "java", "openjdk-11", "openjdk-21", "openjdk-25"),
    **conda(JAVA, "java", "openjdk-25", flags=["-Xint"]),
    **conda(NODE, "node", "nodejs-20", "nodejs-22"),
    # V8 records no positions for the calls that Maglev inlines, so those count for their callers.
    **conda(NODE, "node", "nodejs-24", flags=["--no-maglev-inlining"]),
    **conda(NODE, "node", "nodejs-24", flags=["--max-lazy", "--jitless"]),
    **conda(PHP, "php", "php-8.1", "php-8.5"),
    **conda(RUBY, "ruby", "ruby-3.3", "ruby-3.4"),
    **conda(RUBY, "ruby", "ruby-3.4", flags=["--yjit"]),
}


@pytest.mark.parametrize(("language", "runtime"), RELEASES.values(), ids=RELEASES)
def test_cpu_time_is_split_as_planted(language, runtime):
    planted.assert_time_is_split(language, [*runtime(), *language.arguments()])


@pytest.mark.parametrize(("language", "runtime"), RELEASES.values(), ids=RELEASES)
def test_page_faults_are_where_they_are_planted(language, runtime):
    planted.assert_faults_are_placed(language, [*runtime(), *language.arguments()], rounds=200)


def cpu_profile(*command):
    with ready(*command) as program:
        tell(program, "compute", answer=None)
        return profile(f"--pid={program.pid}", "--duration=1s")


@pytest.mark.parametrize(
    ("release", "program", "language", "name"),
    [("python-3.9", "python", PYTHON, "CPython 3.9"), ("ruby-3.2", "ruby", RUBY, "Ruby 3.2")],
)
def test_another_release_gets_a_note_and_no_names(release, program, language, name):
    result, stacks = cpu_profile(from_conda(release, program), *language.arguments())
    assert len(notes_with(result, f"because {name} is not supported")) == 1
    assert (
        stacks.count("checkout") == 0 and stacks.count(";_PyEval_EvalFrameDefault|;rb_vm_exec") > 0
    )


def test_the_frames_of_pythons_own_perf_map_win():
    private = ("unshare", "--mount", "sh", "-ec", 'mount -t tmpfs tmpfs /tmp; exec "$@"', "sh")
    python = from_conda("python-3.13", "python")
    result, _ = cpu_profile(*private, python, "-Xperf", *PYTHON.arguments())
    assert result["callers"][0]["name"].startswith("py::compute:")
