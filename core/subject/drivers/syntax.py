"""Usage: syntax.py FILE. Checks its syntax."""

import sys
import traceback

try:
    with open(sys.argv[1], "rb") as source:
        compile(source.read(), sys.argv[1], "exec")
except (SyntaxError, ValueError) as mistake:
    sys.exit("".join(traceback.format_exception_only(type(mistake), mistake)).rstrip())
