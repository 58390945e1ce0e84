"""What the Containerfile builds."""

import json
import tarfile


def test_the_image_is_small_and_has_no_program_but_ours(image):
    with tarfile.open(image) as archive:
        (manifest,) = json.load(archive.extractfile("manifest.json"))
        layers = [tarfile.TarFile(fileobj=archive.extractfile(name)) for name in manifest["Layers"]]
        files = {member.name: member.size for layer in layers for member in layer if member.isreg()}
    print(f"unpacked: {sum(files.values()) / 1e6:.1f} MB")
    assert 5e6 < sum(files.values()) < 40e6
    assert [name for name in files if "bin/" in name] == ["usr/bin/pmuscope"]
    assert "var/lib/dpkg/status.d/libssl3" in files
