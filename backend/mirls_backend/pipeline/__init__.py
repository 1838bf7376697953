"""llc's pass logs: which pass did what, and where a fault first shows.

`Log` is the index. `Views` checks its dumps, each as MIR text that is mapped to the log and back.
"""

from mirls_backend.pipeline.changes import changes_of, introductions, normalised
from mirls_backend.pipeline.faults import Fault, FaultFinder, faults_in
from mirls_backend.pipeline.log import Log, Step, is_log
from mirls_backend.pipeline.stories import Event, story_of
from mirls_backend.pipeline.tests import MadeTest, as_test
from mirls_backend.pipeline.views import View, Views

__all__ = [
    "Event", "Fault", "FaultFinder", "Log", "MadeTest", "Step", "View", "Views", "as_test", "changes_of",
    "faults_in", "introductions", "is_log", "normalised", "story_of",
]  # fmt: skip
