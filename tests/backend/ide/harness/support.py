"""`‸` marks the cursor in the comments above a small file."""

from mirls_backend.engine import Engine

LLC = "llc -mtriple=s390x-linux-gnu -mcpu=z15 -run-pass=none -o - %s"
RUN = f"# RUN: {LLC} | FileCheck %s\n"
TWO_TARGETS = (
    f"# RUN: {LLC} | FileCheck %s --check-prefixes=BOTH,Z\n"
    "# RUN: llc -mtriple=x86_64 -run-pass=none -o - %s | FileCheck %s --check-prefixes=BOTH,X\n"
)
FUNCTIONS = "---\nname: first\nbody: |\n  bb.0:\n...\n---\nname: second.part\nbody: |\n  bb.0:\n...\n"


def at(comments, line_end="\n"):
    """The analysis, and the cursor's offset."""
    text = f"{comments}\n{FUNCTIONS}".replace("\n", line_end)
    return Engine().analyze(text.replace("‸", "")), text.index("‸")
