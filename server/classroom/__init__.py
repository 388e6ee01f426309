"""A live class: one teacher, and students who follow, vote and take copies."""
