"""hot --annotate shows source text only from files that the sampled process could read."""

import os
import signal
import struct
import tempfile
from pathlib import Path

import pytest

from support.host.processes import output_of
from support.product.commands import watching
from support.product.exporter import PMUSCOPE
from support.product.pages import planted

USER, GROUP, OTHER = 54321, 54322, 54323
AS_USER = ("setpriv", f"--reuid={USER}", f"--regid={USER}", f"--groups={GROUP}")
ACL_USER, ACL_GROUP = 0x02, 0x08

# Its debug information gives each store the first line of another file.
PROGRAM = """
#include <stdio.h>
#include <sys/mman.h>
__attribute__((noinline)) void touch(volatile char* page) {
STORES
#line 100 "program.c"
}
int main(void) {
  char* pages = mmap(0, 2000L << 16, 3, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  madvise(pages, 2000L << 16, MADV_NOHUGEPAGE);
  puts("ready");
  fflush(stdout);
  getchar();
  for (long i = 0; i < 2000; ++i) touch(pages + (i << 16));
  puts("done");
  fflush(stdout);
  while (getchar() != EOF) {}
}
"""


@pytest.fixture
def directory():
    """Unlike tmp_path, any user can reach it."""
    with tempfile.TemporaryDirectory(dir="/tmp") as name:
        os.chmod(name, 0o755)
        yield Path(name)


def source(path, mode=0o644, owner=0, group=0):
    path.write_text(f"text of {path.name}\n")
    os.chown(path, owner, group)
    path.chmod(mode)
    return path


def folder(path, mode):
    path.mkdir()
    path.chmod(mode)
    return path


def link(path, target):
    path.symlink_to(target)
    return path


def with_acl(path, tag, number, rights):
    """Adds an entry, and a mask that allows reading."""
    others = path.stat().st_mode & 7
    entries = [(0x01, 6, -1), (0x04, 0, -1), (0x10, 4, -1), (0x20, others, -1)]
    packed = (struct.pack("<HHi", *each) for each in sorted([*entries, (tag, rights, number)]))
    os.setxattr(path, "system.posix_acl_access", struct.pack("<I", 2) + b"".join(packed))
    return path


def shown(directory, paths, *launcher):
    """The text that the listing has for each of the paths, where it has one."""
    stores = (f'#line 1 "{path}"\npage[{4096 * i}] = 1;' for i, path in enumerate(paths))
    (directory / "program.c").write_text(PROGRAM.replace("STORES", "\n".join(stores)))
    output_of("gcc", "-O1", "-g", "-o", "program", "program.c", cwd=directory)
    (directory / "program").chmod(0o755)
    with (
        planted(*launcher, directory / "program") as program,
        watching(
            PMUSCOPE, "hot", "-e", "page-faults", "--annotate", "--duration=1h", program.flag
        ) as tool,
    ):
        assert program.ask("go") == "done"
        tool.send_signal(signal.SIGINT)
        output, errors = tool.communicate(timeout=120)
    assert tool.returncode == 0, errors
    rows = [row.partition("%")[2].split(maxsplit=1) for row in output.splitlines()]
    lines = {row[0]: row[1:] for row in rows if row}
    return {text for path in paths for text in lines[f"{path.name}:1"]}


def texts(*names):
    return {f"text of {name}" for name in names}


def test_a_file_is_shown_only_if_the_user_could_read_it(directory):
    closed, passable = folder(directory / "closed", 0o700), folder(directory / "passable", 0o711)
    paths = [
        source(directory / "public"),
        source(directory / "own", 0o600, owner=USER),
        source(directory / "group", 0o640, group=GROUP),
        source(passable / "passed"),
        link(directory / "good-link", f"../{directory.name}/linked"),
        source(directory / "roots", 0o600),
        source(directory / "other-group", 0o640, group=OTHER),
        source(directory / "all-but-group", 0o604, group=GROUP),
        source(closed / "behind"),
        link(directory / "bad-link", source(closed / "target")),
        link(directory / "through", link(closed / "out", source(directory / "beyond"))),
        link(directory / "loop", "loop"),
    ]
    source(directory / "linked")
    assert shown(directory, paths, *AS_USER) == texts("public", "own", "group", "passed", "linked")


def test_access_control_lists_count(directory):
    paths = [
        with_acl(source(directory / "user-let-in", 0o600), ACL_USER, USER, 4),
        with_acl(source(directory / "group-let-in", 0o600), ACL_GROUP, GROUP, 4),
        with_acl(source(directory / "user-kept-out"), ACL_USER, USER, 0),
        with_acl(source(directory / "group-kept-out"), ACL_GROUP, GROUP, 0),
        with_acl(source(directory / "only-masked", 0o600, group=GROUP), ACL_USER, OTHER, 4),
    ]
    assert shown(directory, paths, *AS_USER) == texts("user-let-in", "group-let-in")


@pytest.mark.parametrize(
    ("launcher", "expected"),
    [
        ((), texts("roots", "users")),
        (("setpriv", "--bounding-set=-all", "--inh-caps=-all"), texts("roots")),
    ],
    ids=["with them", "without them"],
)
def test_root_reads_what_its_capabilities_allow(directory, launcher, expected):
    paths = [source(directory / "roots", 0o600), source(directory / "users", 0o600, owner=USER)]
    assert shown(directory, paths, *launcher) == expected


def test_a_container_gets_its_own_files_and_none_of_the_hosts(directory):
    covered = folder(directory / "covered", 0o755)
    paths = [source(covered / "both"), source(covered / "hosts")]
    script = f'mount -t tmpfs tmpfs {covered}; echo text of container >{covered}/both; exec "$0"'
    assert shown(directory, paths, "unshare", "--mount", "sh", "-ec", script) == texts("container")
