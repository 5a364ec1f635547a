//go:build !linux

package children

import "errors"

// Below finds none on this platform.
func Below(int) []Process { return nil }

// A Watch does not exist on this platform, where LLDB does not see forks.
type Watch struct{}

// NewWatch fails.
func NewWatch(bool) (*Watch, error) { return nil, errors.ErrUnsupported }

// Address is never called.
func (*Watch) Address() string { return "" }

// News is never called.
func (*Watch) News() News { return News{} }

// Finish is never called.
func (*Watch) Finish() {}
