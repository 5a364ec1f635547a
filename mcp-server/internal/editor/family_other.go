//go:build !linux

package editor

// A family is left to VS Code where there is no /proc to tell whose a pid is.
type family struct{}

func familyOf(int, int) family { return family{} }

func (family) end() {}
