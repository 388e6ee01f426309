"""What an approximator has inside it, as small figures that stand beside the world."""
