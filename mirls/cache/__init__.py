"""The results of `mirls check`, kept in the user's cache folder between runs."""
