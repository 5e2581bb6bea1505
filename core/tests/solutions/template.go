// The judge's template: a search over strings of entries, with a map as its memo.
package main

import (
	"fmt"
	"os"
)

func wins(list string, memo map[string]bool) bool {
	won, known := memo[list]
	over := true
	for i := 1; i < len(list); i++ {
		over = over && list[i-1] < list[i]
	}
	for i := 0; i < len(list) && !known && !over && !won; i++ {
		won = !wins(list[:i]+list[i+1:], memo)
	}
	memo[list] = won
	return won
}

func permutationGame(arr []int32) string {
	if wins(string(arr), map[string]bool{}) {
		return "Alice"
	}
	return "Bob"
}

func main() {
	output, _ := os.Create(os.Getenv("OUTPUT_PATH"))
	defer output.Close()
	var left, n int
	for fmt.Scan(&left); left > 0; left-- {
		fmt.Scan(&n)
		arr := make([]int32, n)
		for i := range arr {
			fmt.Scan(&arr[i])
		}
		fmt.Fprintln(output, permutationGame(arr))
	}
}
