"""A real one-node Kubernetes cluster, in a network namespace that has no way out."""

import ctypes
import json
import os
import secrets
import subprocess
from collections.abc import Iterator, Mapping
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Any

from support.debian.archive import Archive
from support.host.processes import output_of, wait_for
from support.shipping import cluster_node

# The address of the Service `kubernetes`. Listening on it spares pods the need for kube-proxy.
_API_ADDRESS = "10.96.0.1"
_CLONE_NEWNET = 0x40000000

_NETWORK = f"""
ip link set lo up
ip address add {_API_ADDRESS}/32 dev lo
ip tuntap add node mode tap
ip address add {cluster_node.GATEWAY}/24 dev node
ip link set node up
ip route add {cluster_node.POD_NETWORK} via {cluster_node.ADDRESS}
"""


@contextmanager
def _own_network() -> Iterator[None]:
    """Moves this thread, and so all that it starts, to a new network namespace."""
    libc = ctypes.CDLL(None, use_errno=True)
    with open("/proc/thread-self/ns/net") as original:
        if libc.unshare(_CLONE_NEWNET) != 0:
            raise OSError(ctypes.get_errno(), "cannot make a network namespace")
        try:
            output_of("sh", "-ec", _NETWORK)
            yield
        finally:
            libc.setns(original.fileno(), _CLONE_NEWNET)


class Cluster:
    """The control plane, which runs on the host. Its logs are in `directory`."""

    node: cluster_node.Node

    def __init__(self, directory: Path) -> None:
        self.directory = directory
        self.kubeconfig = directory / "kubeconfig"
        self._servers: dict[str, subprocess.Popen[bytes]] = {}
        self._key, self._certificate = directory / "key.pem", directory / "certificate.pem"
        output_of(
            *("openssl", "req", "-x509", "-newkey", "rsa:2048", "-nodes", "-subj", "/CN=api"),
            *("-addext", f"subjectAltName=IP:{_API_ADDRESS}"),
            *("-keyout", self._key, "-out", self._certificate),
        )
        token = secrets.token_hex()
        (directory / "tokens").write_text(f"{token},admin,admin,system:masters\n")
        self.kubeconfig.touch(mode=0o600)
        server = (f"--server=https://{_API_ADDRESS}", "--embed-certs")
        authority = f"--certificate-authority={self._certificate}"
        self.kubectl("config", "set-cluster", "test", *server, authority)
        self.kubectl("config", "set-credentials", "admin", f"--token={token}")
        self.kubectl("config", "set-context", "test", "--cluster=test", "--user=admin")
        self.kubectl("config", "use-context", "test")

    def kubectl(self, *arguments: str) -> str:
        return self._client("kubectl", *arguments)

    def helm(self, *arguments: str) -> str:
        return self._client("helm", *arguments)

    def get(self, *arguments: str) -> Any:
        return json.loads(self.kubectl("get", "--output=json", *arguments))

    def apply(self, *manifests: Mapping[str, Any], dry_run: str = "none") -> None:
        file = self.directory / "manifests.json"
        file.write_text(json.dumps({"apiVersion": "v1", "kind": "List", "items": manifests}))
        self.kubectl("apply", f"--dry-run={dry_run}", f"--filename={file}")

    def start_api_server(self) -> None:
        self.start(
            "kube-apiserver",
            "--etcd-servers=http://127.0.0.1:2379",
            f"--bind-address={_API_ADDRESS}",
            f"--advertise-address={_API_ADDRESS}",
            "--secure-port=443",
            "--service-cluster-ip-range=10.96.0.0/24",
            f"--tls-cert-file={self._certificate}",
            f"--tls-private-key-file={self._key}",
            f"--token-auth-file={self.directory}/tokens",
            "--authorization-mode=RBAC",
            "--service-account-issuer=https://kubernetes.default.svc",
            f"--service-account-key-file={self._key}",
            f"--service-account-signing-key-file={self._key}",
            "--kubelet-preferred-address-types=InternalIP",
        )

        def ready() -> bool:
            try:
                return self.kubectl("get", "--raw=/readyz") == "ok"
            except RuntimeError:
                if self._servers["kube-apiserver"].poll() is not None:
                    raise RuntimeError(f"the API server ended: see {self.directory}") from None
                return False

        wait_for(ready, "the API server", 180)

    def start_controllers(self) -> None:
        common = (f"--kubeconfig={self.kubeconfig}", "--leader-elect=false", "--secure-port=0")
        self.start("kube-scheduler", *common)
        # Emulation can delay the node's heartbeats, which must not get its pods evicted.
        controllers = "--controllers=*,-node-lifecycle-controller"
        self.start("kube-controller-manager", *common, controllers)

    def start(self, *command: str) -> None:
        name = Path(command[0]).name
        with (self.directory / f"{name}.log").open("ab") as log:
            self._servers[name] = subprocess.Popen(
                ("setpriv", "--pdeathsig", "KILL", *command), stdout=log, stderr=log
            )

    def stop(self, *names: str) -> None:
        """Stops the named servers at once, as a crash would; with no name, all of them."""
        for name in names or list(self._servers):
            server = self._servers.pop(name)
            server.kill()
            server.wait()

    def _client(self, *command: str) -> str:
        environment = (f"KUBECONFIG={self.kubeconfig}", f"HOME={self.directory}")
        return output_of("env", "-i", f"PATH={os.environ['PATH']}", *environment, *command)


@contextmanager
def cluster(directory: Path, disk: Path, files: Mapping[str, Path]) -> Iterator[Cluster]:
    """Runs a cluster whose node has `files` and has imported the images among them (/root/*.tar).

    The calling thread is in the cluster's network, and cut off from any other, in the block.
    """
    # Debian 12's etcd breaks watches.
    etcd = Archive("trixie", "amd64").unpack(["etcd-server"], dependencies=False) / "bin/etcd"
    control = Cluster(directory)
    node_files = {**files, "etc/kubernetes/kubeconfig": control.kubeconfig}
    # Download everything before entering the isolated network.
    initramfs = cluster_node.node_initramfs(node_files, directory)
    with ExitStack() as stack:
        stack.enter_context(_own_network())
        stack.callback(control.stop)
        control.start(str(etcd), f"--data-dir={directory}/etcd", "--unsafe-no-fsync")
        control.start_api_server()
        control.start_controllers()
        control.node = stack.enter_context(cluster_node.node(disk, initramfs))
        control.node.run("""
            systemctl start containerd
            for image in /root/*.tar; do ctr -n k8s.io images import "$image"; done
            systemctl start kubelet
        """)
        wait_for(
            lambda: control.kubectl("get", "nodes", "--output=name"), "the node to register", 300
        )
        control.kubectl("wait", "--for=condition=Ready", "--timeout=5m", "nodes", "--all")
        control.kubectl("patch", "node", cluster_node.NAME, '--patch={"spec":{"taints":null}}')
        yield control
