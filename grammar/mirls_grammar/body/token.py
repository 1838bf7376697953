"""A token is its own spelling."""


class Token(str):
    __slots__ = ("start_pos", "type")
    start_pos: int
    type: str
    """The terminal's name in tokens.lark. Quoted tokens are best told by their spelling."""
