"""What an editor asks, as plain functions: an `Analysis` and offsets go in, and plain data comes out."""
