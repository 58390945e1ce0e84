"""--web.config.file, with a real Prometheus as the client."""

import os
import socket
import ssl
import subprocess

import pytest

from support.host.processes import wait_for
from support.monitoring.prometheus import prometheus
from support.product.exporter import PMUSCOPE, exporter

PASSWORD = "right horse"
HASH = "$2y$05$pmuscopepmuscopepmusc./Msji.iqYlO3YF12U.p7YVUy78qdFXe"
TLS = "tls_server_config:\n  cert_file: server.crt\n  key_file: server.key\n"
MUTUAL = TLS + "  client_ca_file: ca.crt\n  client_auth_type: RequireAndVerifyClientCert\n"


def issue(directory, name, issuer=None):
    """Writes NAME.crt and NAME.key. With no issuer they are an authority's."""
    command = (
        "openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -days 1 "
        f"-subj /CN={name} -keyout {name}.key -out {name}.crt"
    )
    if issuer:
        command += (
            f" -CA {issuer}.crt -CAkey {issuer}.key"
            " -addext basicConstraints=CA:FALSE -addext subjectAltName=IP:127.0.0.1"
        )
    else:
        command += " -addext keyUsage=critical,keyCertSign"
    subprocess.run(command.split(), cwd=directory, check=True, capture_output=True)


@pytest.fixture
def pki(tmp_path):
    issue(tmp_path, "ca")
    issue(tmp_path, "server", "ca")
    return tmp_path


def serving(directory, name, config):
    (directory / name).write_text(config)
    # Few series keep a scrape short, whatever else the host runs.
    return exporter(
        f"--web.config.file={directory / name}", "--cgroup.depth=0", "--process.by=none"
    )


def test_prometheus_gets_metrics_only_with_the_right_credentials(pki):
    issue(pki, "client", "ca")
    issue(pki, "other-ca")
    issue(pki, "foreign", "other-ca")

    def https(certificate=None, password=None):
        job = {"scheme": "https", "tls_config": {"ca_file": f"{pki}/ca.crt"}}
        if certificate:
            job["tls_config"]["cert_file"] = f"{pki}/{certificate}.crt"
            job["tls_config"]["key_file"] = f"{pki}/{certificate}.key"
        if password:
            job["basic_auth"] = {"username": "prometheus", "password": password}
        return job

    with (
        serving(pki, "mutual.yml", MUTUAL) as mutual,
        serving(pki, "basic.yml", f"{TLS}basic_auth_users:\n  prometheus: {HASH}\n") as basic,
    ):
        jobs = {
            "certificate": (mutual, https("client"), ""),
            "password": (basic, https(password=PASSWORD), ""),
            "no certificate": (mutual, https(), "certificate required"),
            "foreign certificate": (mutual, https("foreign"), "certificate"),
            "wrong password": (basic, https(password="wrong horse"), "401"),
            "no password": (basic, https(), "401"),
            "plain HTTP": (mutual, {}, "400"),
        }
        config = {
            "global": {"scrape_interval": "2s"},
            "scrape_configs": [
                {"job_name": name, "static_configs": [{"targets": [target.address]}], **job}
                for name, (target, job, _) in jobs.items()
            ],
        }
        awaited = set(jobs)
        with prometheus(config) as server:

            def as_expected():
                for target in server.api("targets")["activeTargets"]:
                    error = jobs[target["labels"]["job"]][2]
                    health = "down" if error else "up"
                    if target["health"] == health and error in target["lastError"]:
                        awaited.discard(target["labels"]["job"])
                return not awaited

            def jobs_with_samples():
                return set(
                    server.api("label/job/values", **{"match[]": '{__name__=~"pmuscope_.+"}'})
                )

            wait_for(as_expected, "each job to be up, or down for its own reason")
            wait_for(lambda: len(jobs_with_samples()) >= 2, "both jobs' samples")
            assert jobs_with_samples() == {"certificate", "password"}


def test_certificate_rotates_as_in_a_kubernetes_secret(pki):
    """The kubelet writes a new directory and swaps one link to it."""
    mount = pki / "mount"
    mount.mkdir()
    for name in ("server.crt", "server.key"):
        (mount / name).symlink_to(f"..data/{name}")

    def rotate(version):
        issue(pki, "server", "ca")
        (mount / version).mkdir()
        for name in ("server.crt", "server.key"):
            (pki / name).rename(mount / version / name)
        (mount / "..next").symlink_to(version)
        (mount / "..next").rename(mount / "..data")
        return ssl.PEM_cert_to_DER_cert((mount / "server.crt").read_text())

    def presented(address):
        host, port = address.split(":")
        context = ssl.create_default_context(cafile=pki / "ca.crt")
        context.verify_flags |= ssl.VERIFY_X509_STRICT  # the default from Python 3.13 on
        plain = socket.create_connection((host, int(port)), timeout=60)
        with context.wrap_socket(plain, server_hostname=host) as connection:
            connection.sendall(b"GET /metrics HTTP/1.0\r\n\r\n")
            assert b"pmuscope_build_info" in connection.makefile("rb").read()
            return connection.getpeercert(binary_form=True)

    first = rotate("..1")
    with serving(mount, "web.yml", TLS) as served:
        assert presented(served.address) == first
        second = rotate("..2")
        assert presented(served.address) == second != first
        (mount / "server.key").write_text("broken")
        assert presented(served.address) == second
        assert "web.yml:3: key_file: cannot read a private key" in served.log.read_text()


def test_serves_and_stops_when_the_config_becomes_a_fifo(tmp_path):
    with serving(tmp_path, "web.yml", "http_server_config: {http2: false}") as served:
        (tmp_path / "web.yml").unlink()
        os.mkfifo(tmp_path / "web.yml")
        assert served.fetch("/-/healthy") == b"OK\n"
        assert served.scrape()
        assert served.log.read_text().count("web.yml is not a regular file") == 1
        served.process.terminate()
        assert served.process.wait(30) == 0


@pytest.mark.unprivileged
def test_broken_config_stops_the_start(pki):
    (pki / "web.yml").write_text(TLS + "  ocsp_stapling: true\n")
    command = [PMUSCOPE, "--web.listen-address=127.0.0.1:0", f"--web.config.file={pki}/web.yml"]
    result = subprocess.run(command, capture_output=True, text=True, timeout=60)
    assert result.returncode == 2
    assert "web.yml:4: ocsp_stapling: not a supported key" in result.stderr
    assert "listening" not in result.stderr
