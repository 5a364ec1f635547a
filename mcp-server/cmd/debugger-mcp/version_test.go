package main

import (
	"runtime/debug"
	"testing"
)

func TestVersionNamesWhatWasBuilt(t *testing.T) {
	const commit = "0123456789abcdef0123456789abcdef01234567"
	for _, c := range []struct{ name, module, revision, modified, want string }{
		{"no record", "(devel)", "", "", release},
		{"a tag by module path", "v1.2.3", "", "", "1.2.3"},
		{"a commit by module path", "v0.0.0-20260101120000-0123456789ab", "", "", release + "+0123456789ab"},
		{"a clone", "(devel)", commit, "false", release + "+0123456789ab"},
		{"an edited clone at a tag", "v1.2.3+dirty", commit, "true", release + "+0123456789ab.dirty"},
	} {
		info := &debug.BuildInfo{
			Main:     debug.Module{Version: c.module},
			Settings: []debug.BuildSetting{{Key: "vcs.revision", Value: c.revision}, {Key: "vcs.modified", Value: c.modified}},
		}
		if got := versionOf(info, true); got != c.want {
			t.Errorf("%s: got %s, want %s", c.name, got, c.want)
		}
	}
}
