"""FileCheck: its commands, its directives, and their patterns."""
