package harness

import (
	"crypto/rand"
	"maps"
)

// Settings are VS Code settings by their full names.
type Settings = map[string]any

// quietSettings keep away whatever would take the focus, cover the text or use the network.
var quietSettings = Settings{
	"chat.disableAIFeatures":                       true,
	"debug.internalConsoleOptions":                 "neverOpen",
	"debug.openDebug":                              "openOnDebugBreak",
	"debug.toolBarLocation":                        "docked",
	"editor.hover.enabled":                         "off",
	"editor.minimap.enabled":                       false,
	"editor.stickyScroll.enabled":                  false,
	"extensions.ignoreRecommendations":             true,
	"git.enabled":                                  false,
	"remote.autoForwardPorts":                      false,
	"search.quickOpen.includeHistory":              false,
	"security.workspace.trust.startupPrompt":       "never",
	"terminal.integrated.enablePersistentSessions": false,
	"terminal.integrated.gpuAcceleration":          "off", // draws text that the page can read
	"window.confirmBeforeClose":                    "never",
	"workbench.colorTheme":                         "Dark Modern",
	"workbench.commandPalette.history":             0,
	"workbench.hover.delay":                        3600000,
	"workbench.quickOpen.closeOnFocusLost":         false, // as to the editor that a late stop opens
	"workbench.reduceMotion":                       "on",
	"workbench.secondarySideBar.defaultVisibility": "hidden",
	"workbench.startupEditor":                      "none",
}

// thriftySettings turn off what costs time to compute and draw, and that no test looks at.
var thriftySettings = Settings{
	"breadcrumbs.enabled":                         false,
	"debug.inlineValues":                          "off",
	"editor.accessibilitySupport":                 "off",
	"editor.bracketPairColorization.enabled":      false,
	"editor.codeLens":                             false,
	"editor.colorDecorators":                      false,
	"editor.cursorBlinking":                       "solid",
	"editor.folding":                              false,
	"editor.guides.indentation":                   false,
	"editor.lightbulb.enabled":                    "off",
	"editor.links":                                false,
	"editor.matchBrackets":                        "never",
	"editor.occurrencesHighlight":                 "off",
	"editor.unicodeHighlight.ambiguousCharacters": false,
	"editor.unicodeHighlight.invisibleCharacters": false,
	"workbench.editor.languageDetection":          false,
	"workbench.localHistory.enabled":              false,
	"workbench.tips.enabled":                      false,
}

// userSettings are those that every editor has.
func userSettings() Settings {
	settings := maps.Clone(quietSettings)
	maps.Copy(settings, thriftySettings)
	return settings
}

// settingsFile holds the caller's settings. To VS Code, code-server is a remote
// machine, and it reads machine-scoped user settings from here only.
func (e *Editor) settingsFile() string { return e.path("data", "Machine", "settings.json") }

// SetSettings replaces the user settings given so far, and returns when every
// window has told its extensions. Nil restores the defaults.
func (e *Editor) SetSettings(settings Settings) error {
	e.settings = settings
	revision := rand.Text()
	content := Settings{"harness.revision": revision}
	maps.Copy(content, settings)
	if err := writeJSON(e.settingsFile(), content); err != nil {
		return err
	}
	for _, w := range e.windows {
		if err := w.writeUntilLoaded(e.settingsFile(), content, func(p progress) bool { return p.Revision == revision }); err != nil {
			return err
		}
	}
	return nil
}
