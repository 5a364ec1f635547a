package main

import (
	"context"
	"net/http"
	"regexp"
	"strings"
	"testing"
)

// visitor reads the demo's output, and acts when it is invited to.
type visitor struct {
	strings.Builder
	onInvitation func(url string)
}

func (v *visitor) Write(p []byte) (int, error) {
	if url := regexp.MustCompile(`http://127\.0\.0\.1:\d+/\S*`).Find(p); url != nil {
		v.onInvitation(string(url))
	}
	return v.Builder.Write(p)
}

func TestDemoFindsTheBugAndLeavesTheEditorOpen(t *testing.T) {
	ctx, interrupt := context.WithCancel(t.Context())
	defer interrupt()
	var landedAt string
	out := &visitor{onInvitation: func(url string) {
		defer interrupt()
		response, err := http.Get(url)
		if err != nil {
			t.Errorf("the printed address does not answer: %v", err)
			return
		}
		defer response.Body.Close()
		landedAt = response.Request.URL.Path
	}}
	if err := run(ctx, out, options{open: true}); err != nil {
		t.Fatalf("%v\n%s", err, out)
	}
	for _, want := range []string{"average latency: 116 ms", "#0 average at src/stats.c:", conclusion, "claude mcp add"} {
		if !strings.Contains(out.String(), want) {
			t.Errorf("the output lacks %q:\n%s", want, out)
		}
	}
	if landedAt != "/login" {
		t.Errorf("a visitor without the password landed at %q, want /login", landedAt)
	}
}
