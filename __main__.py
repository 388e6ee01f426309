"""`python -m bellmap` is the same as the `bellmap` command."""

from .server.cli import main

if __name__ == "__main__":
    main()
