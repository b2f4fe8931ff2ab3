"""The command `tunetree completion`."""

import click
from click.shell_completion import get_completion_class

from ..options import Command
from ..output import print_result


@click.command(
    cls=Command,
    examples=[
        "completion bash > ~/.local/share/bash-completion/completions/tunetree",
        "completion fish > ~/.config/fish/completions/tunetree.fish",
    ],
)
@click.argument("shell", type=click.Choice(["bash", "zsh", "fish"]))
@click.pass_context
def completion(context: click.Context, shell: str) -> None:
    """Print the script that completes commands in a shell."""
    complete = get_completion_class(shell)
    assert complete is not None
    script = complete(context.find_root().command, {}, "tunetree", "_TUNETREE_COMPLETE").source()
    print_result(script, script.splitlines)
