"""Hooks that tell PyInstaller about what glsprites loads without an `import` statement."""

from pathlib import Path


def hook_folders() -> list[str]:
    """Say where the hooks are. PyInstaller calls this through the `pyinstaller40` entry point."""
    return [str(Path(__file__).parent)]
