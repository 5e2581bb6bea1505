"""Usage: debug.py PYTHON FILE [ARG...]. Runs the file under pdb, in Python 2 and 3.

The file reads the input that PERMGAME_INPUT names, and pdb keeps the real stdin.
"""

import bdb
import os
import pdb
import sys
import threading
import traceback
import types

MYPY = False
if MYPY:  # Python 2 has no such module
    from typing import Any, Callable


def main(command):
    # type: (list[str]) -> None
    debugger = pdb.Pdb(stdin=os.fdopen(os.dup(0)), stdout=sys.stdout)
    setattr(debugger, "nosigint", True)  # only the main thread may set a handler
    if sys.version_info < (3, 10):
        # With no breakpoint, `continue` ends tracing, and an exception then names the wrong line.
        debugger.breaks["<no file>"] = []
    os.dup2(os.open(os.environ["PERMGAME_INPUT"], os.O_RDONLY), 0)
    sys.argv = command
    sys.path[0] = os.path.dirname(command[0])
    driven = len(command) > 1
    solution = command[-1]  # a driver's last argument, or else the file itself

    def stop_in_solution(frame, _event, _argument):
        # type: (types.FrameType, str, object) -> Any
        code = frame.f_code
        if code.co_filename == solution and (not driven or code.co_name == "permutationGame"):
            debugger.set_trace(frame)
        return frame.f_trace

    def stop_at_exception(run):
        # type: (Callable[[], None]) -> None
        try:
            run()
        except bdb.BdbQuit:
            pass
        except Exception:
            sys.settrace(None)
            traceback.print_exc()
            debugger.reset()
            debugger.interaction(None, sys.exc_info()[2])
        finally:
            sys.settrace(None)

    def start_watched(thread):
        # type: (threading.Thread) -> None
        run = thread.run
        setattr(thread, "run", lambda: stop_at_exception(run))
        start(thread)

    def run_file():
        # type: () -> None
        module = types.ModuleType("__main__")
        module.__file__ = command[0]
        # Python 2 empties a module that nothing refers to.
        sys.modules["permgame_debugger"], sys.modules["__main__"] = sys.modules["__main__"], module
        with open(command[0], "rb") as source:
            code = compile(source.read(), command[0], "exec")
        sys.settrace(stop_in_solution)
        eval(code, vars(module))

    start = threading.Thread.start
    setattr(threading.Thread, "start", start_watched)
    stop_at_exception(run_file)


main(sys.argv[2:])
