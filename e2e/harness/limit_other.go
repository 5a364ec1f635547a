//go:build !linux

package harness

import "errors"

// LimitCPU fails, as only Linux can limit another process.
func LimitCPU(int, uint64) error { return errors.ErrUnsupported }
