"""Runs of neural agents, in this process or in a worker. Nothing here imports torch itself."""
