"""The front doors: the command line, the page and its socket."""
