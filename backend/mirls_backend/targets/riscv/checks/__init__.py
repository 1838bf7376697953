"""Checks that only RISC-V has."""
