"""Runs of many environments at once: in this process, or in a crew of worker processes."""
