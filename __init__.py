"""bellmap: a visual reinforcement-learning playground."""
