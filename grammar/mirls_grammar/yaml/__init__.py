"""The YAML dialect that llc reads, which differs from the standard in both directions."""

from mirls_grammar.yaml.nodes import BlockScalar, Mapping, Node, Null, Scalar, Sequence
from mirls_grammar.yaml.reader import read_yaml

__all__ = ["BlockScalar", "Mapping", "Node", "Null", "Scalar", "Sequence", "read_yaml"]
