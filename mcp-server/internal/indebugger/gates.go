package indebugger

import (
	"fmt"
	"os"
)

// Gates says when the script has the program decide hits by itself: "off", "always", or by default once a place proves hot.
func Gates() string { return os.Getenv("DEBUGGERMCP_GATES") }

// CheckGates refuses a value that the script would take for the default.
func CheckGates() error {
	if mode := Gates(); mode != "" && mode != "off" && mode != "always" {
		return fmt.Errorf("DEBUGGERMCP_GATES is %q; set it to off or always, or unset it", mode)
	}
	return nil
}
