"""Follows a function whose frame has been laid out: its pointers, its saved registers and its unwind data.

Start at `flow.frame_flow`. Importing this package takes time, so do that only for a function that
`stages.has_frame` accepts.
"""
