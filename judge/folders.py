"""Where judge keeps its files. `JUDGE_HOME` moves everything that it writes."""

import os
from pathlib import Path


def cache_folder() -> Path:
    """The folder for what can be made again, such as compiled programs and generated tests."""
    if home := os.environ.get("JUDGE_HOME"):
        return Path(home, "cache").expanduser().resolve()
    import platformdirs

    return platformdirs.user_cache_path("judge").resolve()


def data_folder() -> Path:
    """The folder for what must be kept, such as recorded runs and a site's data."""
    if home := os.environ.get("JUDGE_HOME"):
        return Path(home).expanduser().resolve()
    import platformdirs

    return platformdirs.user_data_path("judge").resolve()


def config_folder() -> Path:
    """The folder of the user's own `config.yaml`."""
    if os.environ.get("JUDGE_HOME"):
        return data_folder()
    import platformdirs

    return platformdirs.user_config_path("judge")


def bundled_folder() -> Path:
    """The folder of `problems/`, `checkers/`, `reference/` and `config.yaml`, in a wheel or a checkout."""
    package = Path(__file__).resolve().parent
    in_wheel = package / "bundled"
    return in_wheel if in_wheel.is_dir() else package.parent
