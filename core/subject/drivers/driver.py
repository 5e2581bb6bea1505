"""Usage: driver.py MODE FILE. The main part for permutationGame(arr), in Python 2 and 3.

The mode "function" runs the file, and then calls the function for each case. If the file reads the
input itself, it is a program that we mistook, and we give no verdict. The mode "function-alone"
hides the input from the file, and does not tell it that it is the main module.
"""

import os
import sys
import types

TEMPLATE_IMPORTS = ("math", "os", "random", "re", "sys")
NO_VERDICT_STATUS = 86


def give_up(reason):
    # type: (str) -> None
    sys.stderr.write("\npermgame: %s\n" % reason)
    sys.exit(NO_VERDICT_STATUS)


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
    except Exception:
        # A main part that was passed over on request may fail for want of input.
        if module.__name__ == "__main__" or not hasattr(module, "permutationGame"):
            raise
    threading = sys.modules.get("threading")
    for thread in threading.enumerate() if threading else ():
        if threading and thread is not threading.current_thread() and not thread.daemon:
            thread.join()


def main(mode, path):
    # type: (str, str) -> None
    sys.modules["permgame_driver"] = sys.modules["__main__"]  # or else Python 2 would empty it
    alone = mode == "function-alone"
    module = types.ModuleType("solution_file" if alone else "__main__")
    output_path = os.environ.get("OUTPUT_PATH", "/dev/stdout")
    os.environ["OUTPUT_PATH"] = os.devnull
    with os.fdopen(os.dup(0)) as cases:
        words = cases.read() if alone else ""
        last_read = os.fstat(cases.fileno()).st_atime
        load(path, module)
        if not alone and os.fstat(cases.fileno()).st_atime != last_read:
            give_up("it reads its input in a way that we do not know; give --entry program")
        numbers = (int(word) for word in (words or cases.read()).split())
    if not hasattr(module, "permutationGame"):
        give_up("the file ran, but did not define permutationGame")
    with open(output_path, "w") as output:
        for _ in range(next(numbers)):
            entries = [next(numbers) for _ in range(next(numbers))]
            output.write("%s\n" % (module.permutationGame(entries),))


main(sys.argv[1], sys.argv[2])
