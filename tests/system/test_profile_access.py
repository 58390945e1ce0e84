"""Who may read the stacks of `serve --profile`. Other loopback addresses stand for remote ones."""

import contextlib
import http.client
import socket

import pytest

from support.product.exporter import exporter

# A client that is let in is told of the unknown parameter, so that no test waits for samples.
ROUTES = ("/debug/flamegraph?unknown=1", "/debug/pprof/profile?unknown=1")
LET_IN, REFUSED = {400}, {403}
SIDECAR = "127.0.0.6"


def answer(served, route, source, headers=None):
    host, port = "::1" if ":" in source else "127.0.0.1", int(served.url.rpartition(":")[2])
    client = http.client.HTTPConnection(host, port, timeout=60, source_address=(source, 0))
    with contextlib.closing(client):
        client.request("GET", route, headers=headers or {})
        response = client.getresponse()
        return response.status, response.read().decode()


def statuses(served, source, headers=None):
    return {answer(served, route, source, headers)[0] for route in ROUTES}


def has_ipv6():
    with contextlib.suppress(OSError), socket.socket(socket.AF_INET6) as listener:
        listener.bind(("::1", 0))
        return True
    return False


def test_only_loopback_with_no_proxy_reads_stacks():
    with exporter("--profile") as served:
        assert statuses(served, "127.0.0.1") == LET_IN
        assert statuses(served, SIDECAR) == REFUSED
        assert statuses(served, SIDECAR, {"X-Forwarded-For": "127.0.0.1"}) == REFUSED
        assert statuses(served, SIDECAR, {"Authorization": "Basic YTpi"}) == REFUSED
        assert statuses(served, "127.0.0.1", {"X-Forwarded-For": "192.0.2.1"}) == REFUSED
        assert answer(served, "/debug/%66lamegraph", SIDECAR)[0] == 403
        _, text = answer(served, ROUTES[0], SIDECAR)
        for way in ("port-forward", "--web.config.file", "--profile.allow-remote"):
            assert way in text
        for route in ("/metrics", "/", "/-/healthy"):
            assert answer(served, route, SIDECAR)[0] == 200


@pytest.mark.skipif(not has_ipv6(), reason="this host has no IPv6")
def test_a_socket_of_ipv6_knows_loopback_in_both_families():
    with exporter("--profile", "--web.listen-address=[::1]:0") as served:
        assert statuses(served, "::1") == LET_IN
    with exporter("--profile", "--web.listen-address=[::ffff:127.0.0.1]:0") as served:
        assert statuses(served, "127.0.0.1") == LET_IN
        assert statuses(served, SIDECAR) == REFUSED


@pytest.mark.parametrize(
    ("flags", "config", "expected"),
    [
        (["--profile.allow-remote"], "", LET_IN),
        ([], "profile.allow-remote: true", LET_IN),
        ([], "profile: {allow-remote: true}", LET_IN),
        ([], "profile.allow-remote: false", REFUSED),
    ],
)
def test_the_flag_or_its_key_lets_anyone_in(tmp_path, flags, config, expected):
    (tmp_path / "config.yaml").write_text(config)
    with exporter("--profile", f"--config.file={tmp_path}/config.yaml", *flags) as served:
        assert statuses(served, SIDECAR, {"Via": "1.1 proxy"}) == expected


def test_without_profiling_a_remote_client_is_told_that_it_is_off():
    with exporter() as served:
        assert statuses(served, SIDECAR) == {404}
