"""A cluster's node: a guest with systemd, containerd and a kubelet, on the tap device `node`.

It also has Podman, for the tests of a host that is in no cluster.
"""

import json
import shutil
import socket
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path

from support.debian.root import HOST_RELEASE, copy_minimal_root, install
from support.guests.initramfs import Initramfs
from support.guests.qemu import X86_6_1, Console, boot
from support.host.cache import cached
from support.host.processes import output_of
from support.shipping.artifacts import image_of

NAME = "node-1"
ADDRESS = "10.0.0.2"
GATEWAY = "10.0.0.1"
POD_NETWORK = "10.244.0.0/24"
BUSYBOX_IMAGE = "localhost/busybox:1"

_PACKAGES = (
    *("systemd", "dbus", "containerd", "containernetworking-plugins", "bpftool", "podman"),
    "python3-minimal",
)
_MODULES = ("virtio_pci", "virtio_blk", "virtio_net", "overlay", "bridge", "veth")
_SHELL_PORT = 2323

_INIT = f"""#!/bin/busybox sh
set -e
/bin/busybox mkdir -p /dev /proc /disk
/bin/busybox --install -s /bin
mount -t devtmpfs devtmpfs /dev
mount -t proc proc /proc
for module in $(cat /modules/order); do insmod $module; done
mount -t ext4 /dev/vda /disk
find /files -type f -exec chmod -x {{}} +
cp -r /files/. /disk
ip address add {ADDRESS}/24 dev eth0
ip link set eth0 up
ip route add 10.0.0.0/8 via {GATEWAY}
exec switch_root /disk /lib/systemd/systemd
"""

_KUBELET = {
    "apiVersion": "kubelet.config.k8s.io/v1beta1",
    "kind": "KubeletConfiguration",
    "authentication": {"anonymous": {"enabled": True}, "webhook": {"enabled": False}},
    "authorization": {"mode": "AlwaysAllow"},
    "cgroupDriver": "systemd",
    "staticPodPath": "/etc/kubernetes/manifests",
    "syncFrequency": "10s",
    # A watch must be ready within a second, which a busy host does not manage.
    "configMapAndSecretChangeDetectionStrategy": "Get",
    "makeIPTablesUtilChains": False,
    "localStorageCapacityIsolation": False,
    "resolvConf": "",
}

_NETWORK = {
    "cniVersion": "1.0.0",
    "name": "pods",
    "type": "bridge",
    "isGateway": True,
    "ipam": {"type": "host-local", "subnet": POD_NETWORK, "routes": [{"dst": "10.0.0.0/8"}]},
}

_FILES: dict[str, Path | str] = {
    "etc/hostname": NAME,
    "etc/machine-id": "0123456789abcdef0123456789abcdef\n",
    "etc/resolv.conf": "",
    "etc/hosts": "127.0.0.1 localhost\n",
    "etc/kubernetes/kubelet.json": json.dumps(_KUBELET),
    "etc/kubernetes/manifests/.keep": "",
    "etc/cni/net.d/pods.conf": json.dumps(_NETWORK),
    "etc/containerd/config.toml": f"""version = 2
[plugins."io.containerd.grpc.v1.cri"]
sandbox_image = "{BUSYBOX_IMAGE}"
cni.bin_dir = "/usr/lib/cni"
[plugins."io.containerd.grpc.v1.cri".containerd.runtimes.runc]
runtime_type = "io.containerd.runc.v2"
options.SystemdCgroup = true
""",
    "etc/systemd/system.conf.d/go.conf": "[Manager]\nDefaultEnvironment=GOGC=400\n",
    "etc/systemd/system/kubelet.service": f"""[Service]
ExecStart=kubelet --config=/etc/kubernetes/kubelet.json --kubeconfig=/etc/kubernetes/kubeconfig \
--node-ip={ADDRESS} --housekeeping-interval=1m
""",
    # The tests' way in. Only their own network namespace can reach the guest.
    "etc/systemd/system/shell.socket": f"""[Socket]
ListenStream={ADDRESS}:{_SHELL_PORT}
Accept=yes
ExecStartPost=sh -c 'echo node is up >/dev/console'
""",
    "etc/systemd/system/shell@.service": """[Service]
ExecStart=sh -c 'bash -ec "$$(cat)"; echo " $$?"'
StandardInput=socket
# Podman would take this for a container's own unit, and the shell's end would stop the container.
UnsetEnvironment=INVOCATION_ID
""",
    "etc/systemd/system/default.target": """[Unit]
Requires=basic.target
Wants=shell.socket containerd.service
""",
}


class Node:
    def run(self, script: str) -> str:
        """Returns the output of a script that must succeed, run as root."""
        with socket.create_connection((ADDRESS, _SHELL_PORT), timeout=600) as connection:
            connection.sendall(script.encode())
            connection.shutdown(socket.SHUT_WR)
            output, _, status = connection.makefile(errors="replace").read().rpartition(" ")
        if status != "0\n":
            raise RuntimeError(f"{script!r} exited with {status} on the node:\n{output}")
        return output


def node_disk(dependencies: str) -> Path:
    """A disk that also has the packages of a Depends field, since the node reaches no mirror."""
    kubelet = output_of("sh", "-c", "command -v kubelet").strip()

    def fill(directory: Path) -> None:
        root, busybox = directory / "root", directory / "busybox"
        copy_minimal_root(HOST_RELEASE, root)
        install(root, *_PACKAGES, dependencies, verb="satisfy")
        shutil.rmtree(root / "var/cache/apt")
        # Podman runs only when a test starts it, and containerd must not take its network.
        for file in (*root.glob("etc/systemd/system/*.wants/podman*"), *root.glob("etc/cni/*/*")):
            file.unlink()
        shutil.copy(kubelet, root / "usr/local/bin")
        (busybox / "bin").mkdir(parents=True)
        shutil.copy(X86_6_1.busybox(), busybox / "bin")
        for name in ("dd", "sh", "sleep"):
            (busybox / "bin" / name).symlink_to("busybox")
        # It is also the pause image. A first process ignores the signals that it does not trap.
        pause = "--cmd=/bin/sh -c 'trap exit TERM; sleep 1d & wait'"
        image_of(busybox, BUSYBOX_IMAGE, root / "root/busybox.tar", pause)
        output_of("mkfs.ext4", "-q", "-d", root, directory / "disk", "4G")
        shutil.rmtree(root)

    return cached("node", (HOST_RELEASE, _PACKAGES, dependencies, kubelet), fill) / "disk"


def node_initramfs(files: Mapping[str, Path], directory: Path) -> Path:
    """What boots the disk, after copying the configuration and `files` onto it."""
    image = Initramfs(directory / "initramfs.d")
    image.add_file("/init", _INIT)
    image.add_file("/bin/busybox", X86_6_1.busybox())
    image.add_file("/modules/order", " ".join(image.add_modules(_MODULES, X86_6_1.kernel_root())))
    for path, content in [*_FILES.items(), *files.items()]:
        image.add_file(f"/files/{path}", content)
    image.pack(directory / "initramfs")
    return directory / "initramfs"


@contextmanager
def node(disk: Path, initramfs: Path) -> Iterator[Node]:
    """Boots the node without starting its kubelet, and leaves the disk unchanged."""
    options = [
        *("-smp", "1", "-m", "2048"),
        *("-drive", f"file={disk},format=raw,if=virtio,snapshot=on"),
        *("-netdev", "tap,id=n,ifname=node,script=no,downscript=no"),
        *("-device", "virtio-net-pci,netdev=n,romfile="),
    ]
    # Without huge pages, touching N pages is N faults.
    arguments = "cgroup_no_v1=all transparent_hugepage=never"
    # For speed. Emulated AVX is slow, and QEMU translates code again wherever it is loaded anew.
    machine = replace(X86_6_1, cpu="Nehalem")
    arguments += " norandmaps mitigations=off init_on_alloc=0"
    log = initramfs.with_name("console.log")
    with boot(machine, initramfs, log, options, arguments) as process:
        Console(process, log).wait_for("node is up")
        yield Node()
