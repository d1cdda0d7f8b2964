"""Turns a Markdown statement into HTML."""

from collections.abc import Sequence
from html import escape

from markdown_it.token import Token

from judge.markup import markdown_parser, parse_markdown
from judge.reports.statements.markers import mark_samples
from judge.reports.statements.maths import mathml


def markdown_to_html(source: str) -> str:
    """The result is not yet sanitised."""
    tokens = parse_markdown(source)
    for token in tokens:
        # Markdown aligns cells with a style attribute, which the pages' security policy forbids.
        if token.type in ("th_open", "td_open") and (style := token.attrs.pop("style", None)):
            token.attrs["align"] = str(style).removeprefix("text-align:")
    parser = markdown_parser()
    parser.add_render_rule("text", _text)
    for rule in ("math_inline", "math_inline_double", "math_block"):
        parser.add_render_rule(rule, _formula)
    return str(parser.renderer.render(tokens, parser.options, {}))


def _text(_renderer: object, tokens: Sequence[Token], index: int, *_: object) -> str:
    return mark_samples(escape(tokens[index].content))


def _formula(_renderer: object, tokens: Sequence[Token], index: int, *_: object) -> str:
    return mathml(tokens[index].content.strip(), block=tokens[index].type != "math_inline")
