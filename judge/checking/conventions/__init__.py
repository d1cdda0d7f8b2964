"""A convention says how a package's program is called, and how it answers.

Each value of `judge.model.Convention` names a module of this folder, whose `ADAPTER` follows it.
"""

from functools import cache
from importlib import import_module

from judge.checking.conventions.adapter import ConventionAdapter
from judge.model import Convention


@cache
def adapter_for(convention: Convention) -> ConventionAdapter:
    adapter: ConventionAdapter = import_module(f"{__name__}.{convention}").ADAPTER
    return adapter
