package launch

import "errors"

// An Echo does not exist on this platform.
type Echo struct{ Path string }

// OpenEcho fails.
func OpenEcho() (*Echo, error) { return nil, errors.ErrUnsupported }

// Print is never called.
func (*Echo) Print([]byte) {}

// Close is never called.
func (*Echo) Close() {}
