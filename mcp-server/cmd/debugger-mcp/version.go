package main

import (
	"regexp"
	"runtime/debug"
	"strings"
)

// release matches the extension's version.
const release = "0.1.0"

var version = versionOf(debug.ReadBuildInfo())

// pseudoVersion matches the end of the version that Go makes up for an untagged commit.
var pseudoVersion = regexp.MustCompile(`\d{14}-([0-9a-f]{12})$`)

// versionOf returns the tag that was built, else the release with the commit, where Go recorded that.
func versionOf(info *debug.BuildInfo, known bool) string {
	if !known {
		return release
	}
	module := strings.TrimSuffix(info.Main.Version, "+dirty")
	settings := map[string]string{}
	for _, setting := range info.Settings {
		settings[setting.Key] = setting.Value
	}
	commit, modified := settings["vcs.revision"], settings["vcs.modified"] == "true"
	if match := pseudoVersion.FindStringSubmatch(module); match != nil {
		commit = match[1]
	} else if tag, ok := strings.CutPrefix(module, "v"); ok && !modified {
		return tag
	}
	switch {
	case commit == "":
		return release
	case modified:
		return release + "+" + commit[:min(len(commit), 12)] + ".dirty"
	}
	return release + "+" + commit[:min(len(commit), 12)]
}
