"""The instructions that every target has, other than the generic ones."""
