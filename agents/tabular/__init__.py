"""Methods that keep one number for each state, or for each state and action."""
