"""The programs that RISC-V's actions are tried on."""
