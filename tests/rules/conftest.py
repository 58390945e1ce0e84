import pytest
from ruler import Ruler

from support.monitoring.servers import PROMETHEUS_2, PROMETHEUS_3


@pytest.fixture(params=[PROMETHEUS_2, PROMETHEUS_3])
def ruler(request, tmp_path):
    return Ruler(request.param, tmp_path)
