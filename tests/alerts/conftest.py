"""Plays the demo's scene once, with an Alertmanager and a webhook, for all tests here."""

from dataclasses import dataclass

import pytest
import scene

from support.host.processes import wait_for
from support.monitoring.alertmanager import alertmanager, webhook
from support.monitoring.prometheus import Prometheus


@dataclass
class Played:
    prometheus: Prometheus
    before: list
    """The alerts that reached the webhook before the regression."""
    received: list


@pytest.fixture(scope="session")
def played(tmp_path_factory):
    received = []
    with (
        webhook(received) as url,
        alertmanager(tmp_path_factory.mktemp("alertmanager"), url) as address,
        scene.in_guest() as stage,
        scene.watching(stage, address) as server,
    ):
        scene.wait_for_baseline(server)
        before = list(received)
        stage.regress()
        wait_for(
            lambda: any(alert["labels"].get("tlb") == "data" for alert in received),
            "TLBMissRegression at the webhook",
            240,
        )
        yield Played(server, before, received)
