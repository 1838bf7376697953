"""The YAML dialect that llc reads, which differs from the standard in both directions."""

from mirls_grammar.yaml.framed import FramedMapping, read_function_yaml
from mirls_grammar.yaml.nodes import BlockScalar, Mapping, Node, Null, Scalar, Sequence
from mirls_grammar.yaml.reader import read_yaml
from mirls_grammar.yaml.rows import NumberedRows

__all__ = [
    "BlockScalar",
    "FramedMapping",
    "Mapping",
    "Node",
    "Null",
    "NumberedRows",
    "Scalar",
    "Sequence",
    "read_function_yaml",
    "read_yaml",
]
