// Pygen writes the LLDB script's Python types from the Go types of package
// indebugger. Run it in that package's directory, as scripts/generate does.
package main

import (
	"fmt"
	"os"
)

const outputFile = "lldb/operations/contract.py"

func main() {
	if err := run(); err != nil {
		fmt.Fprintln(os.Stderr, "pygen:", err)
		os.Exit(1)
	}
}

func run() error {
	text, err := generate(".")
	if err != nil {
		return err
	}
	return os.WriteFile(outputFile, []byte(text), 0o644) //nolint:gosec // A committed source file.
}

// generate returns the Python module for the Go package in dir.
func generate(dir string) (string, error) {
	c, err := readContract(dir)
	if err != nil {
		return "", err
	}
	return c.python()
}
