"""llc's listings, and the logs that hold them."""
