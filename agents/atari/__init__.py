"""DQN for Atari: the 2015 paper's, and a faster recipe that is built on it."""
