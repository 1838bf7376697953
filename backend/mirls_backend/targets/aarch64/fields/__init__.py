"""What each immediate may be and means. `layouts.py` imports a module only for an opcode that needs it."""
