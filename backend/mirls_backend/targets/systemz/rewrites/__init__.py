"""SystemZ's code actions, and what only they must prove."""
