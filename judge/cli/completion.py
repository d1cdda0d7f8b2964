"""`judge completion`, and the completing of problems and languages."""

import glob
from contextlib import suppress

import click
from click.shell_completion import CompletionItem, get_completion_class

from judge.errors import JudgeError

_PROBLEM_PARAMETERS = ("problem", "problems", "names")


@click.command("completion")
@click.argument("shell", type=click.Choice(["bash", "zsh", "fish"]))
def command(shell: str) -> None:
    """Print the script with which SHELL completes commands, options, problems and languages.

    \b
    bash:  add to ~/.bashrc:  eval "$(judge completion bash)"
    zsh:   add to ~/.zshrc:   eval "$(judge completion zsh)"
    fish:  judge completion fish > ~/.config/fish/completions/judge.fish
    """
    completion = get_completion_class(shell)
    assert completion is not None
    click.echo(
        completion(click.get_current_context().find_root().command, {}, "judge", "_JUDGE_COMPLETE").source()
    )


def add_completion(command: click.Command) -> None:
    """Lets the command's problems, languages and files be completed. Call it only while completing."""
    for parameter in command.params:
        if parameter.name in _PROBLEM_PARAMETERS and parameter.type is click.STRING:
            parameter.type = _ProblemOrFile()
        elif parameter.name == "language" and parameter.metavar == "ID":
            parameter.type = _Language()
        elif parameter.metavar == "FILE" and parameter.type is click.STRING:
            parameter.type = click.Path()


class _ProblemOrFile(click.types.StringParamType):
    def shell_complete(
        self, ctx: click.Context, param: click.Parameter, incomplete: str
    ) -> list[CompletionItem]:
        from judge.packages import list_problems

        has_problem = param.name == "names" and ctx.params.get("names")
        names = [] if has_problem else [name for name in list_problems() if name.startswith(incomplete)]
        if not names:
            return [CompletionItem(incomplete, type="file")]
        # A shell completes either the words that it is given or files, so the files are given as words.
        return [CompletionItem(word) for word in sorted({*names, *glob.glob(f"{glob.escape(incomplete)}*")})]  # noqa: PTH207


class _Language(click.types.StringParamType):
    def shell_complete(
        self, ctx: click.Context, param: click.Parameter, incomplete: str
    ) -> list[CompletionItem]:
        from judge.config import load_config

        with suppress(JudgeError):
            languages = load_config().languages.items()
            return [
                CompletionItem(key, help=each.name) for key, each in languages if key.startswith(incomplete)
            ]
        return []
