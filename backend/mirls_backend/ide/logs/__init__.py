"""What an editor shows of a pass log. Offsets and spans are in the whole log, and count characters."""
