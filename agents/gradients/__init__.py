"""Methods that climb the gradient of the return with a softmax policy."""
