"""The `judge` command. Each subcommand's module is imported only when it runs."""

import gc
import sys
from importlib import import_module
from types import ModuleType
from typing import TYPE_CHECKING

import click

from judge import __version__
from judge.errors import JudgeError

if TYPE_CHECKING:
    from click.shell_completion import CompletionItem

# Each command's summary. The command is `command` in the module of the same name.
COMMANDS = {
    "run": "Judge a submission.",
    "exec": "Run a program on any input: a file, a pipe or the keyboard.",
    "listen": "Receive problems from the Competitive Companion browser extension.",
    "stress": "Find a small input on which a submission fails.",
    "add": "Add an input to a problem's tests.",
    "bundle": "Print a source and your headers or modules as one file.",
    "check": "Run only the checker on an output.",
    "list": "List the problems in ./problems and the bundled ones.",
    "show": "Show a problem's statement, limits and samples.",
    "gen": "Generate and validate a problem's tests.",
    "new": "Start a problem of your own.",
    "verify": "Check a problem's tests, solutions and limits for mistakes.",
    "export": "Write a problem or a contest as ICPC packages.",
    "booklet": "Typeset a contest's statements as a PDF.",
    "doctor": "Show the sandbox level and languages that work here, and how to get the rest.",
    "completion": "Print the script that lets a shell complete these commands.",
    "grade": "Judge a class, and write its scoreboard and grades.",
    "scoreboard": "Show standings from a log of submissions or a CLICS feed.",
    "report": "Build a scoreboard and reports from recorded runs.",
    "serve": "Host a site with contests and an archive.",
    "archive": "Add problems to a site's archive.",
    "contest": "Add a contest to a site.",
    "worker": "Judge a site's submissions, on this machine or another.",
    "backup": "Write a whole site to one file.",
    "restore": "Make a site from a backup, in SQLite or PostgreSQL.",
    "user": "Manage the site's accounts.",
    "submit": "Send a submission to a site, and follow its verdict.",
}
_INTERRUPTED = 130


def _import_quickly(name: str) -> ModuleType:
    """Keeps the garbage collector from scanning what is imported, now or at exit. It is all kept anyway."""
    if name in sys.modules:
        return sys.modules[name]
    gc.disable()
    try:
        return import_module(name)
    finally:
        gc.freeze()
        gc.enable()


class _LazyGroup(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in COMMANDS:
            from judge.errors import suggestion

            if ctx.resilient_parsing:
                return None
            # `oj test` and `cf test` do what `judge run` does.
            means_run = cmd_name in ("test", "t") or "." in cmd_name
            hint = " To judge a source: judge run FILE" if means_run else suggestion(cmd_name, COMMANDS)
            ctx.fail(f"there is no command {cmd_name!r}.{hint}")
        if sys.platform == "win32":
            raise JudgeError("judge needs Linux or macOS. On Windows, use WSL 2: run `wsl --install`.")
        command: click.Command = _import_quickly(f"judge.cli.{cmd_name}").command
        if ctx.resilient_parsing:
            from judge.cli.completion import add_completion

            add_completion(command)
        return command

    def shell_complete(self, ctx: click.Context, incomplete: str) -> "list[CompletionItem]":
        """Unlike click's own, this does not import every command."""
        from click.shell_completion import CompletionItem

        names = [
            CompletionItem(name, help=job) for name, job in COMMANDS.items() if name.startswith(incomplete)
        ]
        return names + click.Command.shell_complete(self, ctx, incomplete)

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        with formatter.section("Commands"):
            formatter.write_dl(list(COMMANDS.items()))

    def invoke(self, ctx: click.Context) -> object:
        try:
            return super().invoke(ctx)
        except KeyboardInterrupt:
            click.echo("\nInterrupted.", err=True)
            ctx.exit(_INTERRUPTED)
        except BrokenPipeError:
            raise  # click exits quietly when output is piped to a program that has ended
        except (MemoryError, RuntimeError) as error:  # Python's own exit code, 1, would mean "rejected"
            if isinstance(error, RuntimeError) and "can't start new thread" not in str(error):
                raise
            click.echo("Error: judge ran out of memory or threads. Check `ulimit -Hv -Hd -Hu`.", err=True)
            ctx.exit(JudgeError.exit_code)
        except (JudgeError, OSError) as error:
            from judge.cli.terminal import print_error

            print_error(error)
            ctx.exit(error.exit_code if isinstance(error, JudgeError) else JudgeError.exit_code)


@click.group(
    cls=_LazyGroup,
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
    epilog="Start with: judge run [PROBLEM] SUBMISSION",
)
@click.version_option(__version__, prog_name="judge")
def main() -> None:
    """Judge programs on problems, in a sandbox that needs no root."""
