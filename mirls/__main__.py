"""`python -m mirls`."""

import sys

from mirls.cli import main

if __name__ == "__main__":
    sys.exit(main())
