"""`bellmap check`: holds a user's agent against a textbook method, by what it does alone."""

RULES = "q-learning", "sarsa", "expected-sarsa"
