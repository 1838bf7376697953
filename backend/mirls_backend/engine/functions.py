"""Takes one function from its text to its findings: read, then checked."""

from collections.abc import Callable
from typing import TYPE_CHECKING

from mirls_backend.engine.context import Context, surroundings_of
from mirls_backend.engine.llvm_choice import LlvmChoice
from mirls_backend.engine.runner import Verdict, runner_for
from mirls_backend.engine.subjects import subjects_of
from mirls_backend.model import Function
from mirls_backend.model.findings import Finding
from mirls_backend.readers.function import ReadFunction, read_function
from mirls_backend.readers.header.sharing import header_of
from mirls_backend.source.map import SourceMap
from mirls_grammar.named_tuple import NamedTuple
from mirls_grammar.yaml import BlockScalar, Mapping, Scalar
from mirls_grammar.yaml.reader import reread_last_block

if TYPE_CHECKING:
    from mirls_grammar.ir.module import IrModule

Pause = Callable[[], None]
"""Called between steps of the work. It may raise to give the work up."""


class Job(NamedTuple):
    text: str
    context: Context
    module: "IrModule | None"
    pause: Pause


class CheckedFunction(NamedTuple):
    source: SourceMap
    llvm: LlvmChoice
    read: ReadFunction
    verdict: Verdict

    @property
    def findings(self) -> list[Finding]:
        return self.verdict.findings

    def in_module(self, module: "IrModule | None") -> "CheckedFunction":
        """For an IR that says the same of this function, so that the old one can go."""
        surroundings = self.read.function.surroundings._replace(module=module)
        read, checked = (
            Function(surroundings, each.header, each.body, each.broken)
            for each in (self.read.function, self.verdict.function)
        )
        source = SourceMap(checked, self.source.text, self.source.places, self.source.memo)
        return CheckedFunction(
            source, self.llvm, self.read._replace(function=read), self.verdict._replace(function=checked)
        )


def check_function(
    job: Job, node: Mapping, yaml_findings: list[Finding], earlier: CheckedFunction | None
) -> CheckedFunction:
    """Of `earlier`, only the blocks are used again."""
    name = node.get("name")
    surroundings, llvm = surroundings_of(
        name.value if isinstance(name, Scalar) else None, job.context, job.module
    )
    header = header_of(
        job.text, node, surroundings, yaml_findings, may_have_new_keys=llvm.latitude.has_new_syntax
    )
    job.pause()
    return _checked(
        job, read_function(job.text, node, header, surroundings, earlier and earlier.read), llvm, None
    )


def check_edited_body(job: Job, earlier: CheckedFunction) -> CheckedFunction | None:
    """`earlier` had the same context and IR. None unless the texts differ in the body alone."""
    source, header = earlier.source, earlier.read.header
    body = source.header.get("body")
    if header.damage.header or not isinstance(body, BlockScalar) or body is not source.header.entries[-1][1]:
        return None
    is_same_header = job.text.startswith(source.text[: body.content.start])
    node = reread_last_block(job.text, source.header) if is_same_header else None
    if node is None:
        return None
    read = read_function(job.text, node, header, source.function.surroundings, earlier.read)
    return _checked(job, read, earlier.llvm, earlier.verdict)


def _checked(job: Job, read: ReadFunction, llvm: LlvmChoice, earlier: Verdict | None) -> CheckedFunction:
    function = read.function
    # llc verifies whatever it loads, even with `failsVerification`, unless selection has given up on it.
    if function.says("failedISel"):
        verdict = Verdict(function, read.findings, set())
    else:
        job.pause()
        runner = runner_for(function.target)
        verdict = runner.check(function, subjects_of(read, earlier), read.findings, job.pause)
    return CheckedFunction(SourceMap(verdict.function, job.text, read.places), llvm, read, verdict)
