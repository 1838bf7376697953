"""The commands that give editors a function's registers and frame to draw, as data or as text."""
