"""Finds the user's LLVM tools."""

import os
import re
import shutil
from collections.abc import Mapping
from contextlib import suppress
from typing import NamedTuple

from mirls.errors import UserError
from mirls.running.checkout import build_of, checkout_around

_TEST_TOOLS = ("FileCheck", "not", "count", "split-file")
_LLVM_TOOL = re.compile(
    rf"{'|'.join(_TEST_TOOLS)}|ll[ci]|opt|llvm-[a-z0-9-]*[a-z]|yaml2obj|obj2yaml|dsymutil|bugpoint"
)


class MissingToolError(UserError):
    """The message is the same for every test that needs the tool."""


class Tools(NamedTuple):
    folders: tuple[str, ...]
    """Where they are looked for, in order."""
    place: str
    """For messages: "in build/bin" or "on PATH"."""
    version: int | None = None
    """The one to prefer among names such as `llc-22`."""

    def find(self, name: str) -> str | None:
        if self.version and (found := self._first(f"{name}-{self.version}")):
            return found
        if found := self._first(name):
            return found
        versions = sorted(self._versions(name), reverse=True)
        return next(filter(None, (self._first(f"{name}-{version}") for version in versions)), None)

    def require(self, name: str) -> str:
        if found := self.find(name):
            return found
        advice = "name the folder of LLVM's tools with `--bin`, or `bin` in mirls.toml"
        if name != "llc" and self.find("llc"):
            advice = f"build it with `ninja {name}`, or install it"
            advice += " (Debian has it in llvm-N-tools)" * (name in _TEST_TOOLS)
        raise MissingToolError(f"there is no `{name}` {self.place}; {advice}")

    def environment(self, commands: str, scratch: str, base: Mapping[str, str]) -> dict[str, str]:
        """One in which the tools that the commands mention are these. `scratch` gains links to some."""
        os.mkdir(links := os.path.join(scratch, "tools"))
        for name in filter(is_llvm_tool, set(re.findall(r"[\w-]+", commands))):
            found = self.find(name)
            if found and found != self._first(name):
                os.symlink(found, os.path.join(links, name))
        return {**base, "PATH": os.pathsep.join([links, *self.folders, *os.get_exec_path(base)])}

    def _first(self, name: str) -> str | None:
        found = (shutil.which(os.path.join(folder, name)) for folder in self.folders)
        return next(filter(None, found), None)

    def _versions(self, name: str) -> set[int]:
        versions = set()
        for folder in self.folders:
            with suppress(OSError):
                ends = (each[len(name) + 1 :] for each in os.listdir(folder) if each.startswith(f"{name}-"))
                versions |= {int(end) for end in ends if end.isdecimal()}
        return versions


def is_llvm_tool(name: str) -> bool:
    """Such a command is never taken from elsewhere than the tools' place: it might be of another LLVM."""
    return _LLVM_TOOL.fullmatch(name) is not None


def find_tools(path: str, folder: str = "", llvm_version: int | None = None) -> Tools:
    """For the test at `path`: those in `folder`, or else in its checkout's build, or else on PATH."""
    if folder:
        if not os.path.isdir(os.path.expanduser(folder)):
            raise MissingToolError(f"{folder} is not a folder; it should be the one that holds llc")
        return Tools(_with_helpers(os.path.expanduser(folder)), f"in {folder}", llvm_version)
    checkout = checkout_around(path)
    if build := checkout and build_of(checkout):
        return Tools(_with_helpers(build), f"in {build}")
    # A relative entry would let the current folder decide what runs.
    folders = tuple(filter(os.path.isabs, os.get_exec_path()))
    tools = Tools(folders, "on PATH", llvm_version)
    llc = tools.find("llc")
    return tools_beside(llc, tools) if llc else tools


def tools_beside(llc: str, others: Tools | None = None) -> Tools:
    """Those of the same LLVM as this llc, and then the others. Debian's `llc-22` links to their folder."""
    home = os.path.dirname(os.path.realpath(llc))
    version = re.search(r"-(\d+)$", llc)
    if others is None:
        return Tools(_with_helpers(home), f"in {home}", int(version[1]) if version else None)
    if os.path.basename(os.path.realpath(llc)) == "llc" and home not in others.folders:
        return Tools((*_with_helpers(home), *others.folders), others.place)
    folders = (*others.folders, *_with_helpers(home))
    return Tools(folders, others.place, int(version[1]) if version else None)


def _with_helpers(folder: str) -> tuple[str, ...]:
    """conda and Fedora keep FileCheck and its like apart."""
    helpers = os.path.join(os.path.dirname(os.path.realpath(folder)), "libexec", "llvm")
    return os.path.abspath(folder), *filter(os.path.isdir, [helpers])
