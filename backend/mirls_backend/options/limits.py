"""How much text mirls takes."""

MAX_FILE_SIZE = 64 * 1024 * 1024
TOO_LARGE = f"the file is larger than {MAX_FILE_SIZE >> 20} MiB, so it is not checked"
