"""The `glsprites` command: one module a subcommand, listed in `program.COMMANDS`."""

from glsprites.cli.program import main

__all__ = ["main"]
