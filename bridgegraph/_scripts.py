"""Start the commands, unless a module on PYTHONPATH hides a part of them."""

import sys

from bridgegraph._clashes import check_for_clashes


def _check() -> None:
    try:
        check_for_clashes()
    except ImportError as error:
        sys.exit(f"error: {error}")


def kg() -> None:
    _check()
    from kg.cli.commands import main

    main()


def resolve() -> None:
    _check()
    from resolver.cli.commands import main

    main()
