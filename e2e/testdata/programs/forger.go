// The same program as forger.c and forger.py.
package main

import (
	"fmt"
	"os"
)

var forged = "\nFORGED\rFORGED\x1b[1GFORGED\u2028FORGED\u0085FORGED\vFORGED"

func visit(text string) {
	fmt.Printf("[%s] %c\n", text, text[0]) // @mark:visit
}

func main() {
	visit("plain")
	visit(os.Args[1])
	visit(os.Getenv("ODD"))
	held := forged
	fmt.Println(held)
	panic(held)
}
