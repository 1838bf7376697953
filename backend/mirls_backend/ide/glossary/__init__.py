"""What the words mean that MIR has on every target."""
