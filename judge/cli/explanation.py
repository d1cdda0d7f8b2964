"""Shows what the sanitizers found."""

from typing import TYPE_CHECKING

from judge.cli.terminal import echo, paint, printable

if TYPE_CHECKING:
    from judge.authoring.explain import Explanation


def print_explanation(explanation: "Explanation | None", *, asked: bool) -> None:
    """If the user did not ask for an explanation, prints it only if a cause was found."""
    if explanation is None or not (asked or explanation.found):
        return
    title = paint("Cause:" if explanation.found else "No explanation:", bold=True)
    echo(f"\n{title} {printable(explanation.sentence)}")
    if explanation.source_line:
        echo(paint(f"  {explanation.line} │ ", dim=True) + printable(explanation.source_line))
