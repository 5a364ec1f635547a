// Package skills embeds the agent skill, so that the binary needs nothing from the checkout.
package skills

import (
	_ "embed" // for go:embed
	"strings"
)

// DebugLive is the whole of debug-live/SKILL.md.
//
//go:embed debug-live/SKILL.md
var DebugLive string

// DebugLiveBody is DebugLive without its front matter.
func DebugLiveBody() string {
	_, body, _ := strings.Cut(DebugLive, "\n---\n")
	return strings.TrimSpace(body)
}
