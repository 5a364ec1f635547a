package tools

import (
	"fmt"
	"math"
	"slices"
)

const (
	// maxTextBytes limits one expression, command, location, path or the like.
	maxTextBytes = 64 << 10
	// maxItems limits a list, and is more than a command line holds.
	maxItems = 100_000
)

var (
	// programsOwn are the arguments that go to the program unread, and may be of any size.
	programsOwn = []string{"args", "env", "stdin", "text"}
	// narrow are the numbers that adapters keep in 32 bits, where a larger one would wrap round to another frame or process.
	narrow = []string{"frame", "pid"}
)

// checkLimits refuses an argument before any time is spent on it.
func checkLimits(name string, value any) error {
	switch value := value.(type) {
	case string:
		if len(value) > maxTextBytes && !slices.Contains(programsOwn, name) {
			return fmt.Errorf("%s has a text of %d bytes and the limit is 64 KiB; shorten it", name, len(value))
		}
	case float64:
		if value > math.MaxInt32 && slices.Contains(narrow, name) {
			return fmt.Errorf("%s is %.0f and the limit is %d; check the number", name, value, math.MaxInt32)
		}
	case []any:
		if len(value) > maxItems {
			return fmt.Errorf("%s has %d items and the limit for any list is 100,000; give fewer", name, len(value))
		}
		for _, item := range value {
			if err := checkLimits(name, item); err != nil {
				return err
			}
		}
	}
	return nil
}
