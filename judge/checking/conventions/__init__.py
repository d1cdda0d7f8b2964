"""A convention says how a package's program is called, and how it answers.

Each value of `judge.model.Convention` names a module of this folder, whose `ADAPTER` follows it, or
else a row of the table in judge/kit/replies.py.
"""

from functools import cache
from importlib import import_module
from importlib.util import find_spec

from judge.checking.conventions.adapter import ConventionAdapter
from judge.model import Convention


@cache
def adapter_for(convention: Convention) -> ConventionAdapter:
    if find_spec(f"{__name__}.{convention}") is None:
        from judge.checking.conventions.styled import Styled
        from judge.kit.replies import STYLES

        return Styled(STYLES[convention])
    adapter: ConventionAdapter = import_module(f"{__name__}.{convention}").ADAPTER
    return adapter
