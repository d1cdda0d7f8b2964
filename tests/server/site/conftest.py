import pytest

from tests.server.site.season import Season


@pytest.fixture
def season(db, engine, tmp_path, monkeypatch):
    return Season(engine, tmp_path, monkeypatch)
