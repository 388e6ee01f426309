"""Runs on Atari: training on many games at once, and the one game that is on show."""
