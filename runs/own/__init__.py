"""Runs of a user's own agent. Its code comes from the command line, and runs only in a worker."""
