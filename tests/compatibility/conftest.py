import json

import pytest

from support.product.surface import RELEASES


@pytest.fixture(scope="session", params=sorted(RELEASES.iterdir()), ids=lambda path: path.name)
def release(request):
    """The directory of each recorded release."""
    return request.param


@pytest.fixture(scope="session")
def recorded(release):
    return json.loads((release / "names.json").read_text())
