// Free style: a table of subsets, filled from the smallest up.
use std::io::Read;

fn main() {
    let mut input = String::new();
    std::io::stdin().read_to_string(&mut input).unwrap();
    for line in input.lines().skip(2).step_by(2) {
        let entries: Vec<u8> = line.split(' ').map(|x| x.parse().unwrap()).collect();
        let mut wins = vec![false; 1 << entries.len()];
        for set in 1..wins.len() {
            let (mut over, mut has_good_move, mut last) = (true, false, 0);
            for i in (0..entries.len()).filter(|i| set >> i & 1 == 1) {
                over &= entries[i] > last;
                has_good_move |= !wins[set ^ 1 << i];
                last = entries[i];
            }
            wins[set] = !over && has_good_move;
        }
        println!("{}", if wins[wins.len() - 1] { "Alice" } else { "Bob" });
    }
}
