// Package adapter holds all that differs between debug adapters, one file each.
// Other packages ask a Profile and never compare adapter names.
package adapter

import "github.com/google/go-dap"

// Profile describes one adapter's dialect of DAP.
type Profile struct {
	// Name is how replies and the adapter argument spell it.
	Name string
	// Expression turns an agent's expression into the adapter's syntax.
	Expression func(text string) string
	// AddressExpression is Expression for a result that is wanted as a number.
	AddressExpression func(text string) string
	// Describe reads what the adapter's variable really says.
	Describe func(dap.Variable) Description
	// CommandRequest builds the evaluate arguments that run a raw command. It is
	// nil for an adapter that has no command language.
	CommandRequest func(text string) (expression, context string)
}

// Description is an adapter's variable with its quirks removed.
type Description struct {
	Text string
	// Leaf is set when the children that the adapter offers mean nothing.
	Leaf bool
	// Length is the number of elements of a container, or 0 if unknown.
	Length int
	// Hidden marks an entry that the adapter adds and the program does not have.
	Hidden bool
	// GaveUp marks the entry with which the adapter ends a list that it cut short.
	GaveUp bool
}

// ForDebugType returns the profile for a VS Code debug type. Unknown types get plain DAP.
func ForDebugType(debugType string) *Profile {
	if debugType == "lldb" {
		return CodeLLDB
	}
	return plainDAP(debugType)
}

func plainDAP(name string) *Profile {
	asWritten := func(text string) string { return text }
	return &Profile{
		Name:              name,
		Expression:        asWritten,
		AddressExpression: asWritten,
		Describe: func(v dap.Variable) Description {
			return Description{Text: v.Value, Length: v.IndexedVariables}
		},
	}
}
