"""The exact answer, against which every learner is held."""
