// Free style: a table of subsets, filled from the smallest up.
package main

import "fmt"

func main() {
	var left, n int
	for fmt.Scan(&left); left > 0; left-- {
		fmt.Scan(&n)
		entries := make([]int, n)
		for i := range entries {
			fmt.Scan(&entries[i])
		}
		wins := make([]bool, 1<<n)
		for set := range wins {
			over, hasGoodMove, last := true, false, 0
			for i, entry := range entries {
				if set>>i&1 == 1 {
					over = over && entry > last
					hasGoodMove = hasGoodMove || !wins[set^1<<i]
					last = entry
				}
			}
			wins[set] = !over && hasGoodMove
		}
		fmt.Println(map[bool]string{true: "Alice", false: "Bob"}[wins[len(wins)-1]])
	}
}
