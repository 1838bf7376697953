"""Facts about a function that rules and actions share. Each is computed on demand, once."""
