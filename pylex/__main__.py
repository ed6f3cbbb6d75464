"""Run the command line as `python -m pylex`."""

import sys

from pylex.cli import main

if __name__ == "__main__":
    sys.exit(main())
