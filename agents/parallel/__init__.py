"""Methods that learn from many environments at once: in step, or each in a process of its own."""
