package adapter

import "crypto/rand"

// TempPrefix begins the name of all that this process keeps in the temporary
// folder, so that its watchdog can remove what a kill leaves behind.
var TempPrefix = "debugger-mcp-" + rand.Text()[:8] + "-"
