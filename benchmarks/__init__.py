"""bellmap's speed, delay and memory, each held against its target and, if it has one, its peer.

A topic is a module whose `measure(scale)` yields rows, listed in `__main__.TOPICS`. `scale`
multiplies the length of its measurements, and is 1 for figures worth quoting.
"""
