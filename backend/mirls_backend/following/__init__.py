"""Keeps a passing test passing when its code is changed, or says that it may not.

FileCheck lines describe llc's output, and mirls runs no llc. So each module here knows what one kind of
change does to that output, edits the lines that spell it, and gives a doubt for what it cannot tell.
"""
