"""Usage: python_version.py FILE...

Prints the path of this interpreter, and then a line for each file: "2" if it is written in Python 2
and this is Python 3, or else "-".
"""

import ast
import re
import sys

OLD_SHEBANG = br"(\xef\xbb\xbf)?#![^\n]*(python2|pypy2)"
NEW_SHEBANG = br"(\xef\xbb\xbf)?#![^\n]*(python3|pypy3)"
OLD_SYNTAX = br"""(?m)(^|:)[ \t]*print\b[ \t]*[\w"'>\[]|\b(raw_input|xrange)\s*\("""
NEW_HABITS = br"""\binput\(\)\.|[\s(=]f["']|\bdef .*\)\s*->|\bnonlocal\b|\blru_cache\b"""
WORKS_IN_BOTH = br"\b(NameError|version_info|PY2|PY3)\b"


def is_python_2(source):
    # type: (bytes) -> bool
    if re.match(OLD_SHEBANG, source):
        return True
    code = re.sub(br"#.*", b"", source)
    if re.match(NEW_SHEBANG, source) or re.search(NEW_HABITS, code):
        return False
    try:
        nodes = list(ast.walk(ast.parse(source)))
    except (SyntaxError, ValueError):
        return bool(re.search(OLD_SYNTAX, code))
    names = [node for node in nodes if isinstance(node, ast.Name)]
    used = {name.id for name in names if isinstance(name.ctx, ast.Load)}
    defined = {name.id for name in names if not isinstance(name.ctx, ast.Load)}
    defined |= {getattr(node, field, "") for node in nodes for field in ("name", "asname")}
    return bool({"raw_input", "xrange"} & used - defined) and not re.search(WORKS_IN_BOTH, code)


def version_of(path):
    # type: (str) -> str
    if sys.version_info[0] == 2 or path.lower().endswith(".py3"):
        return "-"
    with open(path, "rb") as source:
        return "2" if is_python_2(source.read()) else "-"


print("\n".join([sys.executable or ""] + [version_of(path) for path in sys.argv[1:]]))
