// The judge's template: a search over vectors, with a map as its memo.
use std::collections::HashMap;
use std::io::{BufRead, Write};

fn wins(list: Vec<i32>, memo: &mut HashMap<Vec<i32>, bool>) -> bool {
    if let Some(&known) = memo.get(&list) {
        return known;
    }
    let won = list.windows(2).any(|pair| pair[0] > pair[1])
        && (0..list.len()).any(|i| !wins([&list[..i], &list[i + 1..]].concat(), memo));
    memo.insert(list, won);
    won
}

fn permutationGame(arr: &[i32]) -> String {
    let won = wins(arr.to_vec(), &mut HashMap::new());
    String::from(if won { "Alice" } else { "Bob" })
}

fn main() {
    let mut output = std::fs::File::create(std::env::var("OUTPUT_PATH").unwrap()).unwrap();
    for line in std::io::stdin().lock().lines().skip(2).step_by(2) {
        let arr: Vec<i32> = line.unwrap().split(' ').map(|x| x.parse().unwrap()).collect();
        writeln!(output, "{}", permutationGame(&arr)).unwrap();
    }
}
