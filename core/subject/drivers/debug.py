"""Usage: debug.py PYTHON FILE [ARG...]. Runs the file under pdb, in Python 2 and 3.

The file reads the input that PERMGAME_INPUT names, and pdb keeps the real stdin.
"""

import bdb
import os
import pdb
import runpy
import sys
import traceback
import types

MYPY = False
if MYPY:  # Python 2 has no such module
    from typing import Any


def main(command):
    # type: (list[str]) -> None
    debugger = pdb.Pdb(stdin=os.fdopen(os.dup(0)), stdout=sys.stdout)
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

    sys.settrace(stop_in_solution)
    try:
        runpy.run_path(command[0], run_name="__main__")
    except bdb.BdbQuit:
        pass
    except Exception:
        sys.settrace(None)
        traceback.print_exc()
        debugger.reset()
        debugger.interaction(None, sys.exc_info()[2])
    finally:
        sys.settrace(None)


main(sys.argv[2:])
