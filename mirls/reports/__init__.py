"""The formats of `mirls check`. Each is a module here with `write(report, stream)`."""

FOR_PEOPLE = ("text", "concise")
FORMATS = (*FOR_PEOPLE, "json", "github", "gitlab", "sarif", "junit")
