"""RISC-V's actions."""
