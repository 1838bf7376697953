"""Blocks and the edges between them: terminators, successors, PHIs, call frames and convergence."""
