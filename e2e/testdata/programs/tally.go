// The same program as tally.c and tally.py. The first argument chooses how it ends.
package main

import (
	"bufio"
	"fmt"
	"os"
	"time"
)

type Tally struct {
	sum  int
	last int
}

var limit = 10
var squares = make([]int, 5000)

func twice(n int) int {
	return n * 2
}

func count(tally *Tally, passes int) int {
	for i := 0; i < passes; i++ {
		tally.sum += i // @mark:body
		tally.last = i // @mark:last
	}
	return tally.sum // @mark:done
}

func fail(attempts int) {
	var nothing *int
	*nothing = attempts // @mark:crash
}

func main() {
	for i := range squares {
		squares[i] = i * i
	}
	tally := Tally{}
	result := count(&tally, limit)       // @mark:call
	fmt.Println("result", twice(result)) // @mark:print
	for _, argument := range os.Args[2:] {
		fmt.Printf("[%s]\n", argument)
	}
	fmt.Fprintf(os.Stderr, "ODD=%s KEPT=%s\n", os.Getenv("ODD"), os.Getenv("KEPT"))
	if os.Args[1] == "ask" {
		line, _ := bufio.NewReader(os.Stdin).ReadString('\n')
		fmt.Print("got ", line)
	}
	if os.Args[1] == "crash" {
		fail(4)
	}
	for os.Args[1] == "wait" {
		time.Sleep(time.Millisecond) // @mark:wait
	}
	os.Exit(3)
}
