"""The way back from the model to its text: places, the names that it mentions, edits, and the printer."""
