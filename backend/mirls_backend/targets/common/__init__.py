"""The questions that common code asks a target, each with the answer that tables alone can give."""
