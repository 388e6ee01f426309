"""Methods whose values are weighted sums of features, on the tabular loop."""
