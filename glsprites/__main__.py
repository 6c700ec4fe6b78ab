"""Runs the command line as `python -m glsprites`."""

import sys

from glsprites.cli import main

if __name__ == "__main__":
    sys.exit(main())
