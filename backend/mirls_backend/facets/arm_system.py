"""The barriers and hints that ARM and AArch64 number alike."""

DOMAINS = (
    ("osh", "outer shareable"),
    ("nsh", "non-shareable"),
    ("ish", "inner shareable"),
    ("", "full system"),
)
_ORDERED = {
    3: ("", "all loads and stores"),
    1: ("ld", "earlier loads before later loads and stores"),
    2: ("st", "earlier stores before later stores"),
}
BARRIERS = {
    4 * domain + kind: f"`{DOMAINS[domain][0] + suffix or 'sy'}`: {DOMAINS[domain][1]}, {ordered}"
    for domain in (2, 3, 0, 1)
    for kind, (suffix, ordered) in _ORDERED.items()
}
HINTS = {
    0: "`nop`: do nothing",
    1: "`yield`: this thread is spinning, and another may run",
    2: "`wfe`: wait for an event",
    3: "`wfi`: wait for an interrupt",
    4: "`sev`: send an event to every core",
    5: "`sevl`: send an event to this core",
    16: "`esb`: error synchronization barrier",
    20: "`csdb`: later instructions do not use speculated data",
}
