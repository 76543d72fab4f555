"""The graphmate command."""

import signal
import sys

from . import _core


def main() -> int:
    # The program has its own way with Ctrl-C, and Python's handler would never get a turn.
    if signal.getsignal(signal.SIGINT) is signal.default_int_handler:
        signal.signal(signal.SIGINT, signal.SIG_DFL)
    return _core.main(["graphmate", *sys.argv[1:]])


if __name__ == "__main__":
    sys.exit(main())
