"""`mirls server`."""

import argparse


def add_arguments(parser: argparse.ArgumentParser) -> None:
    # Many editors pass this to every server.
    parser.add_argument("--stdio", action="store_true", help=argparse.SUPPRESS)


def run(arguments: argparse.Namespace) -> int:
    from mirls.server import serve

    return serve()
