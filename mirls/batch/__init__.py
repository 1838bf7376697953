"""Work on many files: finding, reading and replacing them, and sharing them among processes."""
