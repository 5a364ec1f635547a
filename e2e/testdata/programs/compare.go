// The same program as compare.py and compare.js: a matches b in passes 3, 13, 23 and so on.
package main

func compare(n int, a, b string) int {
	return n + len(a) - len(b) // @mark:compare
}

func main() {
	for turn := 0; turn < 100; turn++ {
		a := "plain"
		if turn%10 == 3 {
			a = `say "hi (`
		}
		compare(turn, a, `say "hi (`)
	}
}
