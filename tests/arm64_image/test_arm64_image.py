"""The Containerfile's arm64 image, built on this machine and run in an emulated guest."""

import json
import tarfile

from support.guests.guest import ARM64, Guest
from support.host.processes import output_of, wait_for
from support.product.exporter import scrape
from support.shipping import artifacts

SCRIPT = """
mkdir -p /image/proc /image/sys
tar -xf /layer.tar -C /image
mount --rbind /proc /image/proc
mount --rbind /sys /image/sys
chroot /image /usr/bin/pmuscope --overhead.budget=off
"""


def test_it_counts_instructions_with_its_own_libraries(tmp_path):
    output_of("tar", "-xf", artifacts.image("arm64"), "-C", tmp_path)
    (manifest,) = json.loads((tmp_path / "manifest.json").read_text())
    assert json.loads((tmp_path / manifest["Config"]).read_text())["architecture"] == "arm64"
    (layer,) = (tmp_path / name for name in manifest["Layers"])
    with tarfile.open(layer) as files:
        assert "SCHILY.xattr.security.capability" in files.getmember("usr/bin/pmuscope").pax_headers

    with Guest(ARM64, [], files={"/layer.tar": layer}, cpus=1, icount=True).start(
        SCRIPT
    ) as running:
        running.wait_for("listening on")
        url = f"http://{running.address}"
        wait_for(lambda: scrape(url)["pmuscope_node_instructions_total"] > 1e6, "instructions")
