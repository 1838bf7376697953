"""From text to the model, with the places of its parts and what could not be read."""
