//go:build !linux

package probes

import "errors"

// NewRing returns an error that completes "It is slow because".
func NewRing() (*Ring, error) {
	return nil, errors.New("only a local program on Linux x86-64 can record by itself")
}
