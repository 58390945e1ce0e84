"""Churn through tables that are too small. Each scrape is checked against the one before."""

import pytest

from support.product.exporter import total
from support.product.soak import FAULTS_PER_PROCESS, PROFILE, soak

CGROUPS = 400


def assert_every_count_is_kept(scrape, cgroups):
    assert scrape["pmuscope_node_page_faults_total"] > cgroups * 4 * FAULTS_PER_PROCESS


def assert_tables_overflowed(scrape):
    assert total(scrape, "pmuscope_cgroup_page_faults_total", '"(other)"') > 0
    assert scrape['pmuscope_overflow_total{table="cgroup"}'] > 0
    assert scrape['pmuscope_overflow_total{table="process"}'] > 0


def test_one_scraper_gets_every_count_while_series_end():
    assert_every_count_is_kept(soak(CGROUPS, scrapers=1, retention="100ms").last_scrape, CGROUPS)


def test_two_scrapers_get_every_count_while_stacks_are_sampled():
    result = soak(CGROUPS, PROFILE, retention="1h")
    scrape = result.last_scrape
    assert_every_count_is_kept(scrape, CGROUPS)
    assert_tables_overflowed(scrape)
    assert scrape["pmuscope_profile_reader_up"] == 1
    assert scrape["pmuscope_profile_reader_restarts_total"] == 0
    assert "application/json" in result.flame_graph


@pytest.mark.accuracy
@pytest.mark.parametrize(
    ("flags", "store_kib"), [([], 0), (PROFILE, 1024)], ids=["plain", "profile"]
)
def test_a_longer_soak_ends_flat(flags, store_kib):
    result = soak(6000, flags)
    assert_every_count_is_kept(result.last_scrape, 6000)
    assert_tables_overflowed(result.scrape_after_work)
    # Keeping the paths of the second half would take 2,200 KiB.
    assert result.resident_kib[-1] - result.resident_kib[1] < 1536 + store_kib
    assert len(set(result.descriptors)) == 1
    assert not flags or total(result.last_scrape, "pmuscope_profile_samples_total") > 0
