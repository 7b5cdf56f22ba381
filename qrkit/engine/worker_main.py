"""The worker process. It alone imports pyswip, which takes over signals, the locale and `sys.exit`."""

import os
import sys
import threading
import time

NO_PROLOG = 3


def _end_with(parent: int) -> None:
    while os.getppid() == parent:
        time.sleep(0.2)
    os._exit(0)


def main() -> None:
    threading.Thread(target=_end_with, args=(int(sys.argv[1]),), daemon=True).start()
    # SWI-Prolog would otherwise run the user's own init.pl.
    os.environ.update(HOME=os.devnull, XDG_CONFIG_HOME=os.devnull, XDG_DATA_HOME=os.devnull)
    # Changing directory keeps the path, whatever characters it has, out of Prolog's text.
    os.chdir(os.path.join(os.path.dirname(os.path.abspath(__file__)), "rules"))
    try:
        from pyswip import Prolog
    except Exception:  # a missing runtime is no ImportError
        os._exit(NO_PROLOG)
    list(Prolog.query("use_module(service), serve"))
    os._exit(0)


if __name__ == "__main__":
    main()
