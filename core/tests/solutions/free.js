// Free style: a table of subsets, filled from the smallest up.
const lines = require('fs').readFileSync('/dev/stdin', 'utf8').trim().split('\n');
for (let line = 2; line < lines.length; line += 2) {
    const entries = lines[line].split(' ').map(Number);
    const wins = new Uint8Array(1 << entries.length);
    for (let set = 1; set < wins.length; set++) {
        const kept = entries.filter((_, i) => (set >> i) & 1);
        const over = kept.every((entry, i) => i === 0 || kept[i - 1] < entry);
        wins[set] = !over && entries.some((_, i) => (set >> i) & 1 && !wins[set ^ (1 << i)]);
    }
    console.log(wins[wins.length - 1] ? "Alice" : "Bob");
}
