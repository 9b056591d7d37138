import pytest
from quay import METRICS, build_quay

from ctxcap import init_leaderboard


@pytest.fixture(scope="session")
def quay(tmp_path_factory):
    return build_quay(tmp_path_factory.mktemp("quay"))


@pytest.fixture
def quay_board(quay, tmp_path):
    return init_leaderboard(tmp_path / "board", quay, metrics=METRICS)
