// Schemagen writes schema.json from the types of package protocol. Run it in
// that package's directory, as scripts/generate does.
package main

import (
	"encoding/json"
	"fmt"
	"os"
)

func main() {
	if err := run(); err != nil {
		fmt.Fprintln(os.Stderr, "schemagen:", err)
		os.Exit(1)
	}
}

func run() error {
	text, err := render(".")
	if err != nil {
		return err
	}
	return os.WriteFile("schema.json", text, 0o644) //nolint:gosec // A committed source file.
}

// render returns the text of schema.json for the package in dir.
func render(dir string) ([]byte, error) {
	src, err := readSource(dir)
	if err != nil {
		return nil, err
	}
	schema, err := buildSchema(src)
	if err != nil {
		return nil, err
	}
	text, err := json.MarshalIndent(schema, "", "  ")
	if err != nil {
		return nil, fmt.Errorf("encode the schema: %w", err)
	}
	return append(text, '\n'), nil
}
