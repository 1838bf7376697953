"""What an editor asks, as plain functions: an `Analysis` and offsets in the file go in, plain data comes out."""
