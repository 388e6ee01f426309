"""Describes a session for drawing. Nothing here changes a run."""
