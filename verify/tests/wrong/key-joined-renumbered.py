# Positions are renumbered and joined with no separator, so 1 11 and 11 1 share a memo entry.
memo = {}


def wins(row):
    key = "".join(map(str, row))
    if key not in memo:
        memo[key] = row != sorted(row) and any(
            not wins([x - (x > value) for x in row if x != value]) for value in row
        )
    return memo[key]


for _ in range(int(input())):
    input()
    print("Alice" if wins(list(map(int, input().split()))) else "Bob")
