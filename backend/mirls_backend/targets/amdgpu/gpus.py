"""The GPUs that a function is compiled for. A test often names several."""

from functools import lru_cache

from mirls_backend.model import Function, Target
from mirls_backend.model.compilation import is_processor_known
from mirls_backend.tables import Opcode
from mirls_backend.targets.amdgpu.encodings import real_opcode, real_opcodes
from mirls_backend.targets.amdgpu.isa import Isa

_ONLY_LONG_ON_GFX90A = "V_MUL_LEGACY_F32_e32"


def gpus_of(function: Function) -> list[Isa]:
    """Empty unless all are known."""
    target = function.target
    if is_processor_known(function) or not target.is_cpu_known:
        return [Isa.of(target)] * target.is_cpu_known
    others = (_with_processor(target, *command.processor[1:]) for command in function.surroundings.commands)
    targets = list(dict.fromkeys([target, *others]))
    return [Isa.of(each) for each in targets] if all(each.is_cpu_known for each in targets) else []


def obstacle_to_encoding(function: Function, old: Opcode, new: Opcode) -> str | None:
    """Why some GPU that has the old opcode may lack the new one."""
    gpus, own = gpus_of(function), Isa.of(function.target)
    for gpu in gpus:
        if _has(gpu, old.name) and not _has(gpu, new.name):
            return f"{gpu.gpu} has no `{new.name}`"
    if any(_has(gpu, new.name) for gpu in gpus):
        return None
    families = real_opcodes(own, new).keys()
    is_everywhere = (
        families and families >= real_opcodes(own, old).keys() and new.name != _ONLY_LONG_ON_GFX90A
    )
    return None if is_everywhere else f"the GPU may have no `{new.name}`"


def _has(gpu: Isa, name: str) -> bool:
    opcode = gpu.tables.opcode(name)
    is_dropped = name == _ONLY_LONG_ON_GFX90A and gpu.has("gfx90a-insts")
    return opcode is not None and real_opcode(gpu, opcode) is not None and not is_dropped


@lru_cache(maxsize=64)
def _with_processor(target: Target, cpu: str, features: str) -> Target:
    tables = target.tables.with_processor(cpu, features)
    return Target(tables, target.plugin, is_cpu_known=tables.cpu_is_known)
