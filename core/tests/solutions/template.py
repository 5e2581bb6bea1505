#!/bin/python3
"""The judge's template: a search over tuples, with a cache."""

import os
from functools import lru_cache
from typing import List, Tuple


@lru_cache(maxsize=1 << 16)
def wins(entries: Tuple[int, ...]) -> bool:
    if list(entries) == sorted(entries):
        return False
    return any(not wins(entries[:i] + entries[i + 1 :]) for i in range(len(entries)))


def permutationGame(arr: List[int]) -> str:
    return "Alice" if wins(tuple(arr)) else "Bob"


# The template's main part.
if __name__ == "__main__":
    with open(os.environ["OUTPUT_PATH"], "w") as output:
        for _ in range(int(input())):
            input()
            output.write(permutationGame(list(map(int, input().split()))) + "\n")
