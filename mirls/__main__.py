"""`python -m mirls`."""

from mirls.cli import launch

if __name__ == "__main__":
    launch()
