"""Debian 13's language runtimes are named on arm64, in a root directory of their own."""

import pytest

from support.debian.archive import Archive
from support.guests.guest import ARM64, Guest
from support.host.processes import output_of
from support.product import planted
from support.product.profiles import PROFILE_IN_GUEST, profiles_in
from support.product.releases import DEBIAN_13

pytestmark = pytest.mark.xdist_group("runtimes_arm64")

COMMANDS = {
    "python": (planted.PYTHON, "python3.13 /planted/planted.py"),
    "java": (planted.JAVA, "/usr/lib/jvm/java-21-openjdk-arm64/bin/java -cp /classes Planted"),
    "node": (planted.NODE, "node /planted/planted.js"),
    "php": (planted.PHP, "php8.4 /planted/planted.php"),
    "ruby": (planted.RUBY, "ruby3.3 --disable-gems /planted/planted.rb"),
}
PRELUDE = """
tar -xf /debian.tar -C /debian; rm /debian.tar
mkdir -p /debian/proc /debian/dev /debian/tmp
mount -t proc proc /debian/proc; mount --bind /dev /debian/dev
sample() {
  name=$1
  shift
  : >printed
  echo compute | PATH=/usr/bin /bin/chroot /debian "$@" >printed &
  until grep -q ready printed; do kill -0 $!; sleep 1; done
  profile $name --pid=$! -e cpu-clock --frequency=97 --duration=12s
  kill $!
}
"""


@pytest.fixture(scope="module")
def profiles(tmp_path_factory):
    root = Archive("trixie", "arm64").unpack(DEBIAN_13)
    packed = tmp_path_factory.mktemp("debian") / "debian.tar"
    unused = (f"--exclude=./usr/share/{name}" for name in ("doc", "locale", "man"))
    output_of("tar", "-cf", packed, *unused, "-C", root, ".")
    files = {
        "/debian.tar": packed,
        "/debian/planted": planted.PLANTED,
        "/debian/classes": planted.java_classes(),
    }
    script = "".join(f"sample {name} {command}\n" for name, (_, command) in COMMANDS.items())
    guest = Guest(ARM64, ["pmuscope"], files=files, memory_mib=4096)
    return profiles_in(guest.check(PROFILE_IN_GUEST + PRELUDE + script, timeout=900))


@pytest.mark.parametrize("name", COMMANDS)
def test_the_planted_chain_has_its_split(profiles, name):
    result, stacks = profiles[name]
    planted.assert_planted_split(COMMANDS[name][0], stacks, least_samples=400)
    assert "compute" in result["callers"][0]["name"], stacks
