"""`python -m ur` is the `ur` command."""

from .cli import main

if __name__ == "__main__":
    main(prog_name="ur")
