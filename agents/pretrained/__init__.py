"""Shipped agents. `runs/saving/pretrained.py` reads and writes them."""
