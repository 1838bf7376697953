"""GlobalISel: the types of `G_` instructions, and what may remain after each stage."""
