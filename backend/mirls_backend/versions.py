"""Where the LLVM releases differ in what a body may say."""

KEYWORD_SINCE = {
    "!noalias.addrspace": 22,
    "deactivation-symbol": 22,
    "ehscope-entry": 22,
    "inbounds": 22,
    "lanemask": 22,
}

SHUFFLE_NEEDS_VECTORS_SINCE = 22
