"""The TLB alert while a storm of switches keeps the exporter sampling."""

import scene

from support.host.processes import wait_for


def test_the_alert_fires_from_samples_alone():
    with scene.in_guest(storm=True) as stage, scene.watching(stage) as server:
        scene.wait_for_baseline(server)
        assert server.query('ALERTS{alertname="TLBMissRegression"}') == []
        stage.regress()
        firing = 'ALERTS{alertname="TLBMissRegression",tlb="data",alertstate="firing"}'
        wait_for(
            lambda: server.query(f'{firing[:-1]},workload="{scene.REGRESSING}"}}'), firing, 240
        )
        assert server.value("increase(pmuscope_exact_seconds_total[100s])") == 0
        assert (
            server.query(f'count_over_time(ALERTS{{workload="{scene.STEADY}",tlb!=""}}[1h])') == []
        )
