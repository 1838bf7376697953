"""R600's stack."""

from mirls_backend.targets.common.stack import Stack


class R600Stack(Stack):
    grows_up = True
