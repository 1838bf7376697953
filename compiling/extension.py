"""Compiles the listed modules in place, in a current folder that holds a copy of the packages."""

import os
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

from mypyc.build import mypycify
from setuptools import setup
from setuptools.command.build_ext import build_ext


class BuildOnEveryCore(build_ext):
    """setuptools compiles the files of one extension one after another."""

    def build_extensions(self) -> None:
        compile_files = self.compiler.compile

        def compile_each(sources: list[str], **options: Any) -> list[str]:
            with ThreadPoolExecutor(os.cpu_count()) as pool:
                return [*pool.map(lambda source: compile_files([source], **options)[0], sources)]

        self.compiler.compile = compile_each
        super().build_extensions()


if __name__ == "__main__":
    lines = Path(__file__).with_name("modules.txt").read_text(encoding="utf-8").splitlines()
    extensions = mypycify(
        ["--ignore-missing-imports", "--follow-imports=silent", *(x for x in lines if x.endswith(".py"))],
        opt_level="1",
        debug_level="0",
        multi_file=True,
        group_name="mirls_compiled",
    )
    setup(
        script_args=["--quiet", "build_ext", "--inplace"],
        packages=[],
        ext_modules=extensions,
        cmdclass={"build_ext": BuildOnEveryCore},
    )
