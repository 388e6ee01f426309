"""Runs as files and as links. docs/formats.md describes both."""
