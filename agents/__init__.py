"""How to learn: one method a file."""
