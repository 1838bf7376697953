"""Pass logs in the editor."""
