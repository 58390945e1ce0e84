import json

import pytest

from support.product.surface import LAST_RELEASE


@pytest.fixture(scope="session")
def recorded():
    return json.loads((LAST_RELEASE / "names.json").read_text())
