"""Usage: driver.py MODE FILE. The main part for permutationGame(arr), in Python 2 and 3.

"trial" only runs the file. "function" runs it, and then calls the function for each case.
"function-alone" does so too, but does not tell the file that it is the main module.
"""

import os
import sys
import types

TEMPLATE_IMPORTS = ("math", "os", "random", "re", "sys")
NO_FUNCTION_STATUS = 86


def load(path, module):
    # type: (str, types.ModuleType) -> None
    vars(module).update({name: __import__(name) for name in TEMPLATE_IMPORTS}, __file__=path)
    sys.modules[module.__name__] = module
    sys.path[0] = os.path.dirname(path)
    sys.argv = [path]
    with open(path, "rb") as source:
        code = compile(source.read(), path, "exec")
    try:
        exec(code, vars(module))
    except SystemExit as ending:
        if ending.code:
            raise


def answer(path, module):
    # type: (str, types.ModuleType) -> None
    """The input is taken first, so the file's own main part can neither read nor answer."""
    numbers = (int(word) for word in sys.stdin.read().split())
    output_path = os.environ.get("OUTPUT_PATH", "/dev/stdout")
    os.environ["OUTPUT_PATH"] = os.devnull
    try:
        load(path, module)
    except (Exception, SystemExit):
        # A main part that was passed over on request may fail for want of input.
        if module.__name__ == "__main__" or not hasattr(module, "permutationGame"):
            raise
    with open(output_path, "w") as output:
        for _ in range(next(numbers)):
            entries = [next(numbers) for _ in range(next(numbers))]
            output.write("%s\n" % (module.permutationGame(entries),))


def main(mode, path):
    # type: (str, str) -> None
    driver = sys.modules["__main__"]  # Python 2 empties a module that nothing refers to
    sys.modules["permgame_driver"] = driver
    module = types.ModuleType("solution_file" if mode == "function-alone" else "__main__")
    if mode != "trial":
        answer(path, module)
        return
    load(path, module)
    if not hasattr(module, "permutationGame"):
        sys.exit(NO_FUNCTION_STATUS)


main(sys.argv[1], sys.argv[2])
