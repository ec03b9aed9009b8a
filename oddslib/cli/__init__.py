"""The `oddslib` command, which parses its arguments, calls an analysis and prints the result."""

import functools
import gc
import signal
import sys
import threading
import warnings
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager

from oddslib.cli.output import print_message
from oddslib.cli.parser import build_parser
from oddslib.errors import InputError, protecting_inputs


@contextmanager
def _cleaning_up_on_signals() -> Iterator[None]:
    """Unwind as Ctrl-C does, which removes unfinished files, and only then die of the signal."""

    def interrupt(number: int, _frame: object) -> None:
        # A second signal ends the process at once.
        signal.signal(number, signal.SIG_DFL)
        at_end.callback(signal.raise_signal, number)
        raise KeyboardInterrupt

    is_main = threading.current_thread() is threading.main_thread()
    with ExitStack() as at_end:
        for number in (signal.SIGTERM, signal.SIGHUP):
            if is_main and signal.getsignal(number) is signal.SIG_DFL:
                at_end.callback(signal.signal, number, signal.SIG_DFL)
                signal.signal(number, interrupt)
        yield


def main(arguments: Sequence[str] | None = None) -> int:
    """Run a command and return its exit status."""
    if arguments is None:
        arguments = sys.argv[1:]
        # Collecting the imported modules at exit would take a tenth of a short command's time.
        gc.freeze()
    try:
        given = vars(build_parser(arguments).parse_args(arguments))
        with _cleaning_up_on_signals(), protecting_inputs(), warnings.catch_warnings():
            warnings.filterwarnings("always", module="oddslib")
            # Every point of a study that names a file would repeat the same note about it.
            show_once = functools.cache(print_message)
            warnings.showwarning = lambda text, *_: show_once(str(text))
            status: int = given.pop("handler")(**given)
    except InputError as error:
        print_message(error)
        return 2
    except KeyboardInterrupt:
        print_message("interrupted")
        return 130
    except BrokenPipeError:
        # The reader has gone, as `head` does.
        return 1
    except MemoryError:
        print_message("There is not enough memory for this. Ask for less, or use fewer threads.")
        return 1
    except OSError as error:
        print_message(error)
        return 1
    return status
