from functools import partial

import pytest

from support.sixes import SixesTable


@pytest.fixture
def table():
    return partial(SixesTable, rules="arianrhod")
