<?php

// The judge's template: a search over arrays, with an array as its memo.

function wins(array $list, array &$memo): bool
{
    $key = implode(' ', $list);
    if (!isset($memo[$key])) {
        $sorted = $list;
        sort($sorted);
        $won = false;
        for ($i = 0; $i < count($list) && $list !== $sorted && !$won; $i++) {
            $won = !wins(array_merge(array_slice($list, 0, $i), array_slice($list, $i + 1)), $memo);
        }
        $memo[$key] = $won;
    }
    return $memo[$key];
}

function permutationGame(array $arr): string
{
    $memo = [];
    return wins($arr, $memo) ? "Alice" : "Bob";
}

// The template's main part.
$output = fopen(getenv("OUTPUT_PATH"), "w");
for ($left = intval(fgets(STDIN)); $left > 0; $left--) {
    fgets(STDIN);
    fwrite($output, permutationGame(array_map('intval', explode(' ', fgets(STDIN)))) . "\n");
}
fclose($output);
