"""Usage: driver.py FILE [--load-only]. The main part for permutationGame(arr) in that file."""

import os
import sys
import types
from typing import Callable, List

TEMPLATE_IMPORTS = ("math", "os", "random", "re", "sys")


def load(path: str) -> Callable[[List[int]], str]:
    """Runs the file as the main module, and returns its function."""
    module = types.ModuleType("__main__")
    vars(module).update({name: __import__(name) for name in TEMPLATE_IMPORTS}, __file__=path)
    sys.modules["__main__"] = module
    sys.path[0] = os.path.dirname(path)
    sys.argv = [path]
    with open(path, "rb") as source:
        exec(compile(source.read(), path, "exec"), vars(module))
    return module.permutationGame


def main(path: str, load_only: bool) -> None:
    function = load(path)
    if load_only:
        return
    numbers = map(int, sys.stdin.read().split())
    with open(os.environ.get("OUTPUT_PATH", "/dev/stdout"), "w") as output:
        for _ in range(next(numbers)):
            entries = [next(numbers) for _ in range(next(numbers))]
            print(function(entries), file=output)


main(sys.argv[1], "--load-only" in sys.argv[2:])
