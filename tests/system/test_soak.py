from support.product.exporter import total
from support.product.soak import FAULTS_PER_PROCESS, soak


def test_a_short_soak_ends_flat_with_every_count_kept():
    cgroups = 6000
    result = soak(cgroups)
    scrape = result.last_scrape
    assert scrape["pmuscope_node_page_faults_total"] > cgroups * 4 * FAULTS_PER_PROCESS
    assert total(scrape, "pmuscope_cgroup_page_faults_total", '"(other)"') > 0
    assert scrape['pmuscope_overflow_total{table="cgroup"}'] > 0
    assert scrape['pmuscope_overflow_total{table="process"}'] > 0
    assert result.resident_kib[-1] - result.resident_kib[1] < 1536
    assert len(set(result.descriptors)) == 1
