"""Methods that learn with neural networks. torch is imported only when one first acts."""
