"""The editor's settings, and how they combine with `mirls.toml` and a document's own choice."""

from collections.abc import Mapping
from typing import Any, NamedTuple

from mirls.errors import UserError
from mirls_backend.engine import Options, TargetFlags
from mirls_backend.options import NAMEABLE_VERSIONS

SECTION = "mirls"


class Choice(NamedTuple):
    """What is empty or 0 is left to others."""

    llvm_version: int = 0
    target: TargetFlags = TargetFlags()


class Fault(NamedTuple):
    message: str
    """Whole, with its place."""
    uri: str = ""
    """Of the file that it is in; empty for one of the editor's own settings."""
    line: int = 0
    """From 0."""
    problem: str = ""
    """The message without its place."""


class EditorSettings(NamedTuple):
    defaults: Choice = Choice()
    llc_path: str = ""
    tools_path: str = ""
    update_script: str = ""
    faults: tuple[Fault, ...] = ()
    accepted: Mapping[str, Any] = {}
    """What they were read from."""


def read_editor_settings(section: Mapping[str, Any], earlier: EditorSettings) -> EditorSettings:
    """A setting that is wrong keeps its earlier value, and the others apply."""
    accepted, faults = {}, []
    for key, value in section.items():
        try:
            _read({key: value})
            accepted[key] = value
        except UserError as problem:
            accepted[key] = earlier.accepted.get(key)
            faults.append(Fault(f"mirls settings: {problem}"))
    return EditorSettings(*_read(accepted), tuple(faults), accepted)


def _read(section: Mapping[str, Any]) -> tuple[Choice, str, str, str]:
    llc, tools, script = (_text(section, key) for key in ("llcPath", "toolsPath", "updateScript"))
    return read_choice(section), llc, tools, script


def read_choice(given: Mapping[str, Any]) -> Choice:
    version = given.get("llvmVersion")
    if version and str(version) not in map(str, NAMEABLE_VERSIONS):
        raise UserError(
            f"llvmVersion is {version}, and must be a major version from {NAMEABLE_VERSIONS[0]} up"
        )
    target = TargetFlags(_text(given, "triple"), cpu=_text(given, "cpu"), features=_text(given, "features"))
    return Choice(int(version or 0), target)


def _text(given: Mapping[str, Any], key: str) -> str:
    value = given.get(key)
    if value and not isinstance(value, str):
        raise UserError(f"{key} must be a string")
    return value or ""


def combined(project: Options, editor: Choice, chosen: Choice) -> Options:
    """A document's own choice wins. The project wins over the editor, so that the editor agrees with CI."""
    options = project if project.llvm_version else project.with_llvm(editor.llvm_version, origin="settings")
    return options.with_llvm(chosen.llvm_version, origin="chosen")._replace(
        target=chosen.target,
        default_target=project.default_target if any(project.default_target) else editor.target,
    )
