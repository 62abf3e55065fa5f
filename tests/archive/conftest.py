import pytest

from tests.support.postgresql import new_database, shared_postgresql


@pytest.fixture(scope="session")
def postgresql_url():
    with shared_postgresql() as url:
        yield url or pytest.skip("needs PostgreSQL")


@pytest.fixture
def sqlite_url(tmp_path):
    return f"sqlite:///{tmp_path / 'archive.sqlite3'}"


@pytest.fixture(params=["sqlite", "postgresql"])
def archive_url(request):
    """An empty database of each kind."""
    if request.param == "sqlite":
        return request.getfixturevalue("sqlite_url")
    return new_database(request.getfixturevalue("postgresql_url"))
