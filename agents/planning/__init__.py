"""Dynamic programming: methods that are given the world's model, and back up from it."""
