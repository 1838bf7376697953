"""Image instructions, whose names list what the address holds besides the coordinates."""

from mirls_backend.source.wording import series
from mirls_backend.tables import Opcode
from mirls_backend.targets.amdgpu.summaries.memory import atomic_summary, without_forms

_ACTIONS = {
    "SAMPLE": "samples an image (texture) through a sampler",
    "GATHER4": "gathers one channel of the four texels around a point of an image",
    "GATHER4H": "gathers one channel of four texels in a row of an image",
    "LOAD": "loads a texel of an image, without a sampler",
    "STORE": "stores a texel to an image",
    "MSAA_LOAD": "loads one channel of up to four samples of a multisampled image",
    "GET_RESINFO": "gives the dimensions and the number of mip levels of an image",
    "GET_LOD": "gives the level of detail at which an image would be sampled",
    "BVH_INTERSECT_RAY": "tests a ray against a node of a bounding volume hierarchy",
    "BVH64_INTERSECT_RAY": (
        "tests a ray against a node of a bounding volume hierarchy, which a 64-bit pointer gives"
    ),
    "BVH8_INTERSECT_RAY": "tests a ray against a node of a bounding volume hierarchy that has eight children",
    "BVH_DUAL_INTERSECT_RAY": "tests a ray against two nodes of a bounding volume hierarchy",
}
_EXTRAS = {
    "C": "a depth comparison",
    "B": "a bias on the level of detail",
    "L": "an explicit level of detail",
    "LZ": "level of detail zero",
    "D": "explicit derivatives",
    "CD": "explicit coarse derivatives",
    "CL": "a clamp on the level of detail",
    "O": "texel offsets",
    "G16": "16 bits for each derivative",
    "MIP": "an explicit mip level",
    "PCK": "the bits left unconverted",
    "SGN": "sign extension",
}


def image_summary(opcode: Opcode, stem: str) -> str:
    operation = without_forms(stem).removeprefix("IMAGE_").removesuffix("_X")
    if operation.startswith("ATOMIC_"):
        return atomic_summary(opcode, operation.removeprefix("ATOMIC_"), "a texel of an image", "vdata")
    parts = operation.split("_")
    action = _ACTIONS.get("_".join(part for part in parts if part not in _EXTRAS))
    extras = series(_EXTRAS[part] for part in parts if part in _EXTRAS)
    return (
        f"{action}{f', with {extras}' * bool(extras)}{', and returns nothing' * ('_nortn' in opcode.name)}"
        if action
        else ""
    )
