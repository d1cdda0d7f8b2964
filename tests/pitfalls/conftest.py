"""A real judge at each isolating level, as root and as an ordinary user."""

import os
import shutil
from contextlib import ExitStack

import pytest
from msgspec.structs import replace

from judge.config import load_config
from judge.grading import Judge
from judge.sandbox import Level
from judge.sandbox import cache as sandbox_cache
from tests.conftest import require_tool
from tests.sandbox.conftest import folder, launcher_for, public_folder  # noqa: F401 (a fixture)

# Where the tests themselves run as an ordinary user, that identity is the only one to be had.
SETTINGS = ["full", "landlock", *(["full/user", "landlock/user"] if os.geteuid() == 0 else [])]


@pytest.fixture(scope="session")
def public_tools():
    tools = public_folder()
    shutil.copy(sandbox_cache.LAUNCHER, tools / "launcher")
    (tools / "home/cache").mkdir(parents=True)
    yield tools
    shutil.rmtree(tools)


@pytest.fixture
def open_judge(public_tools, monkeypatch):
    with ExitStack() as opened:

        def open_one(setting, **limits):
            level, _, identity = setting.partition("/")
            config = load_config()
            config = replace(config, **{key: replace(getattr(config, key), **limits[key]) for key in limits})
            if identity:
                monkeypatch.setenv("JUDGE_HOME", str(public_tools / "home"))
                monkeypatch.setattr(sandbox_cache, "LAUNCHER", launcher_for(identity, public_tools))
                # Root's own interpreter may lie in a home that the user cannot enter.
                require_tool("/usr/bin/python3")
                python = replace(config.languages["python"], executable="/usr/bin/python3")
                config = replace(config, languages=config.languages | {"python": python})
            return opened.enter_context(Judge(config, Level(level), jobs=2))

        yield open_one
