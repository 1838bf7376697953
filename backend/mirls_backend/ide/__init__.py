"""What an editor asks, as plain functions: an `CheckedFile` and offsets go in, and plain data comes out."""
