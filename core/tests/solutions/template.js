// The judge's template: a search over arrays, with a map as its memo.
'use strict';

const fs = require('fs');

/** @type {(list: number[], memo: Map<string, boolean>) => boolean} */
const wins = (list, memo) => {
    const key = list.join();
    if (!memo.has(key)) {
        const over = list.every((entry, i) => i === 0 || list[i - 1] < entry);
        memo.set(key, !over && list.some((gone) => !wins(list.filter((x) => x !== gone), memo)));
    }
    return memo.get(key);
};

/** @type {(arr: number[]) => string} */
function permutationGame(arr) {
    return wins(arr, new Map()) ? "Alice" : "Bob";
}

// The template's main part.
let input = '';
process.stdin.on('data', (chunk) => (input += chunk));
process.stdin.on('end', () => {
    const output = fs.createWriteStream(process.env.OUTPUT_PATH);
    const lines = input.trim().split('\n');
    for (let i = 2; i < lines.length; i += 2)
        output.write(permutationGame(lines[i].split(' ').map(Number)) + '\n');
    output.end();
});
