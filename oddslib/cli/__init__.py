"""The `oddslib` command: parse, call, print."""

import os
import sys
import warnings
from collections.abc import Sequence

from oddslib.cli.parser import build_parser
from oddslib.errors import InputError


def main(arguments: Sequence[str] | None = None) -> int:
    """Run a command and return its exit status."""
    arguments = sys.argv[1:] if arguments is None else arguments
    try:
        given = vars(build_parser(arguments).parse_args(arguments))
        with warnings.catch_warnings():
            warnings.filterwarnings("always", module="oddslib")
            warnings.showwarning = lambda text, *_: print(f"oddslib: {text}", file=sys.stderr)
            status: int = given.pop("handler")(**given)
        sys.stdout.flush()
    except InputError as error:
        print(f"oddslib: {error}", file=sys.stderr)
        return 2
    except KeyboardInterrupt:
        print("oddslib: interrupted", file=sys.stderr)
        return 130
    except BrokenPipeError:
        # The reader has gone, as `head` does. Keep Python from complaining as it exits.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 1
    except OSError as error:
        print(f"oddslib: {error}", file=sys.stderr)
        return 1
    return status
