"""MIR text to syntax trees with spans. Internal to mirls; it may change in any release."""
