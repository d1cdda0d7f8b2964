"""Where judge keeps its files. `JUDGE_HOME` moves everything that it writes."""

import os
from functools import cache
from pathlib import Path


@cache  # these folders are asked for several times in each test
def _real(folder: Path) -> Path:
    return folder.resolve()


def cache_folder() -> Path:
    """The folder for what can be made again, such as compiled programs and generated tests."""
    if home := os.environ.get("JUDGE_HOME"):
        return _real(Path(home, "cache").expanduser().absolute())
    import platformdirs

    return _real(platformdirs.user_cache_path("judge").absolute())


def data_folder() -> Path:
    """The folder for what must be kept, such as recorded runs and a site's data."""
    if home := os.environ.get("JUDGE_HOME"):
        return _real(Path(home).expanduser().absolute())
    import platformdirs

    return _real(platformdirs.user_data_path("judge").absolute())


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
