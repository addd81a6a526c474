"""`python -m pagesight` is the `pagesight` command."""

from pagesight.cli.main import main

if __name__ == "__main__":
    main()
