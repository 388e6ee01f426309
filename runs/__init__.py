"""A world and an agent over time. The page and the command line both drive this."""
