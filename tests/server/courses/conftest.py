import pytest

from tests.server.courses.term import Term


@pytest.fixture
def term(db, engine, tmp_path, monkeypatch):
    return Term(engine, tmp_path, monkeypatch)
