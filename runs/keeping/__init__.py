"""Runs save themselves, and are found again after a restart or a crash."""
