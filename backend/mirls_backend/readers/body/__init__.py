"""Turns the syntax of a function into its model, and reports what llc's parser would refuse."""
