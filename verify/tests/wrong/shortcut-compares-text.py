# The values are never turned into numbers, so "10" sorts before "2".
from functools import lru_cache


@lru_cache(maxsize=None)
def wins(row):
    if all(x < y for x, y in zip(row, row[1:])):
        return False
    return any(not wins(row[:i] + row[i + 1 :]) for i in range(len(row)))


for _ in range(int(input())):
    input()
    print("Alice" if wins(tuple(input().split())) else "Bob")
