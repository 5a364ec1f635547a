package inspect

import (
	"fmt"
	"math/big"
)

// formatVerbs are by the names that evaluate_expression takes.
var formatVerbs = map[string]string{"hex": "%#x", "binary": "%#b", "decimal": "%d"}

// CheckFormat refuses a format of integers that we do not have.
func CheckFormat(format string) error {
	if format != "" && formatVerbs[format] == "" {
		return fmt.Errorf("format is %.40q; use hex, binary or decimal", format)
	}
	return nil
}

// inFormat respells an adapter's text. That has no types, so only a whole result can be known for an integer.
func inFormat(text, format string) string {
	if format == "" {
		return text
	}
	number, isInteger := new(big.Int).SetString(text, 0)
	if !isInteger {
		return text + " (here, format applies only to a single integer)"
	}
	return fmt.Sprintf(formatVerbs[format], number)
}
