"""The Jinja2 set-up that static pages and the server share."""

from base64 import b64encode
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from hashlib import sha256
from pathlib import Path
from pickle import UnpicklingError

import jinja2
from jinja2 import Environment, FileSystemBytecodeCache, FileSystemLoader, StrictUndefined
from jinja2.bccache import Bucket
from markupsafe import Markup

from judge.cache import digest
from judge.folders import cache_folder
from judge.reports import board, charts, formatting, images, listing
from judge.reports.messages import translate_message
from judge.reports.translation import LANGUAGES, Translator, interface_language

TEMPLATES = Path(__file__).with_name("templates")
STATIC = Path(__file__).with_name("static")
ASSETS = ("judge.css", "judge.js")


def install(environment: Environment, language: str | Callable[[], str | None]) -> Environment:
    """Adds the templates' functions and filters. If `language` is a function, it is called at each use."""
    translator = Translator(language)

    def message(text: str) -> str:
        return translate_message(text, translator.language())

    environment.autoescape = True
    environment.trim_blocks = environment.lstrip_blocks = True
    environment.finalize = _finalize
    environment.globals.update(
        _=translator.gettext,
        ngettext=translator.ngettext,
        current_language=translator.language,
        LANGUAGES=LANGUAGES,
        cell_state=board.cell_state,
        ROWS_AT_ONCE=board.ROWS_AT_ONCE,
        plot_scores=charts.plot_scores,
        plot_usage=charts.plot_usage,
        highlight=listing.highlight,
        excerpt_lines=listing.excerpt_lines,
        inline_asset=_inline_asset,
        asset_hash=_asset_hash,
    )
    environment.filters.update(
        score=formatting.score,
        seconds=formatting.seconds,
        mebibytes=formatting.mebibytes,
        file_size=formatting.file_size,
        clock=formatting.clock,
        language_name=lambda id: message(formatting.language_name(id)),
        message=message,
        svg_url=images.svg_url,
    )
    return environment


def render(template: str, language: str = "en", **context: object) -> str:
    """A page that extends `base.html` is self-contained, unless `asset_url` is in its context."""
    return _environment(interface_language(language)).get_template(template).render(context)


@cache
def _environment(language: str) -> Environment:
    environment = Environment(
        loader=FileSystemLoader(TEMPLATES),
        bytecode_cache=_CompiledTemplates(),
        undefined=StrictUndefined,
        auto_reload=False,
    )
    return install(environment, language)


class _CompiledTemplates(FileSystemBytecodeCache):
    """Keeps compiled templates on disk, since compiling takes longer than drawing a hundred pages."""

    def __init__(self) -> None:
        # Jinja2 notices a changed template, but not a change to this file's settings.
        super().__init__(str(cache_folder() / "templates" / digest(Path(__file__), jinja2.__version__)))

    def load_bytecode(self, bucket: Bucket) -> None:
        with suppress(OSError, EOFError, UnpicklingError):  # a damaged file is written again
            super().load_bytecode(bucket)

    def dump_bytecode(self, bucket: Bucket) -> None:
        with suppress(OSError):
            Path(self.directory).mkdir(parents=True, exist_ok=True)
            super().dump_bytecode(bucket)


def _finalize(value: object) -> object:
    """Makes control characters visible in every value that a template prints, as escaping does not."""
    return formatting.visible(value) if type(value) is str else value


@cache
def _inline_asset(name: str) -> Markup:
    return Markup((STATIC / name).read_text("utf-8"))


def _asset_hash(name: str) -> str:
    return "sha256-" + b64encode(sha256(_inline_asset(name).encode()).digest()).decode()
