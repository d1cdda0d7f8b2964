"""Where judge keeps its files. `JUDGE_HOME` moves everything that it writes."""

import os
from functools import cache
from pathlib import Path


@cache  # these folders are asked for several times in each test
def _real(start: str, *parts: str) -> Path:
    return Path(start, *parts).resolve()


def _in_home(*parts: str) -> Path | None:
    home = os.path.expanduser(os.environ.get("JUDGE_HOME", ""))  # noqa: PTH111 (pathlib is slow)
    return _real("/" if home.startswith("/") else str(Path.cwd()), home, *parts) if home else None


def cache_folder() -> Path:
    """The folder for what can be made again, such as compiled programs and generated tests."""
    if folder := _in_home("cache"):
        return folder
    import platformdirs

    return _real(platformdirs.user_cache_dir("judge"))


def data_folder() -> Path:
    """The folder for what must be kept, such as recorded runs and a site's data."""
    if folder := _in_home():
        return folder
    import platformdirs

    return _real(platformdirs.user_data_dir("judge"))


def config_folder() -> Path:
    """The folder of the user's own `config.yaml`."""
    if os.environ.get("JUDGE_HOME"):
        return data_folder()
    import platformdirs

    return platformdirs.user_config_path("judge")


@cache
def bundled_folder() -> Path:
    """The folder of `problems/`, `checkers/`, `reference/` and `config.yaml`, in a wheel or a checkout."""
    package = Path(__file__).resolve().parent
    in_wheel = package / "bundled"
    return in_wheel if in_wheel.is_dir() else package.parent
