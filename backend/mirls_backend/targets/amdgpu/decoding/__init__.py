"""How assembly spells each encoded immediate, what it means, and which values completion offers."""
