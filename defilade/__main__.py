"""`python -m defilade`."""

from defilade.cli import main

main()
