// Package realprograms compares the values that we show with gdb's, in programs that we did not write.
//
// The sidecar stops a program in functions drawn from its symbol table. At each stop the test writes a core
// file of the live process for gdb, so both debuggers read the same bytes, even the uninitialised ones.
// The scripts in gdb/ then follow each path in our text through gdb's value.
//
// The long run, which prints the figures:
//
//	go test ./e2e/realprograms -v -long -timeout 0
package realprograms
