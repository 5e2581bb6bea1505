"""Free style: a search over patterns, with one memo for all cases."""

import sys
from typing import Dict

memo: Dict[bytes, bool] = {}


def wins(pattern: bytes) -> bool:
    if pattern not in memo:
        moves = (bytes(x - (x > gone) for x in pattern if x != gone) for gone in pattern)
        memo[pattern] = list(pattern) != sorted(pattern) and not all(map(wins, moves))
    return memo[pattern]


for line in sys.stdin.readlines()[2::2]:
    print("Alice" if wins(bytes(map(int, line.split()))) else "Bob")
