import pytest

from tests.clients.cli.terminals import Terminal


@pytest.fixture
def config_dir(tmp_path, monkeypatch):
    monkeypatch.setenv("THREEROWS_CONFIG_DIR", str(tmp_path / "config"))
    return tmp_path / "config"


@pytest.fixture
def terminal(config_dir):
    """`terminal(*arguments, script=None)` starts a `threerows` command, which is ended with the test."""
    started = []

    def start(*arguments, script=None):
        started.append(Terminal(arguments, {"config_dir": config_dir}, script))
        return started[-1]

    yield start
    for each in started:
        each.close()
