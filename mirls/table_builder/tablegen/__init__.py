"""Makes a target's tables from its `.td` files, with no other program than llvm-tblgen."""
