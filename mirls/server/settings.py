"""The editor's settings, and how they combine with `mirls.toml` and a document's own choice."""

from collections.abc import Mapping
from typing import Any, NamedTuple

from mirls.errors import UserError
from mirls_backend.engine import Options, TargetFlags
from mirls_backend.tables import SHIPPED_VERSIONS

SECTION = "mirls"


class Choice(NamedTuple):
    """What is empty or 0 is left to others."""

    llvm_version: int = 0
    target: TargetFlags = TargetFlags()


class EditorSettings(NamedTuple):
    defaults: Choice = Choice()
    llc_path: str = ""


def read_editor_settings(section: Mapping[str, Any]) -> EditorSettings:
    return EditorSettings(read_choice(section), _text(section, "llcPath"))


def read_choice(given: Mapping[str, Any]) -> Choice:
    version = given.get("llvmVersion")
    if version and str(version) not in map(str, SHIPPED_VERSIONS):
        raise UserError(
            f"llvmVersion is {version}, and must be one of {', '.join(map(str, SHIPPED_VERSIONS))}"
        )
    target = TargetFlags(_text(given, "triple"), cpu=_text(given, "cpu"), features=_text(given, "features"))
    choice = Choice(int(version or 0), target)
    if target.triple and not combined(Options(), Choice(), choice).tables().subtarget(target.triple):
        raise UserError(f"`{target.triple}` is not the triple of a target that mirls knows")
    return choice


def _text(given: Mapping[str, Any], key: str) -> str:
    value = given.get(key)
    if value and not isinstance(value, str):
        raise UserError(f"{key} must be a string")
    return value or ""


def combined(
    project: Options, editor: Choice, chosen: Choice, *, has_project_version: bool = False
) -> Options:
    """A document's own choice wins. The project wins over the editor, so that the editor agrees with CI."""
    version = project.llvm_version if has_project_version else editor.llvm_version or project.llvm_version
    return project._replace(
        llvm_version=chosen.llvm_version or version,
        target=chosen.target,
        default_target=project.default_target if any(project.default_target) else editor.target,
    )
