"""The formats of `mirls check`. Each is a module here with `write(report, stream)`."""

FORMATS = ("text", "concise", "json", "github", "gitlab", "sarif", "junit")
