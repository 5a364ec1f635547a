package adapter

import (
	"regexp"
	"strconv"
	"strings"

	"github.com/google/go-dap"
)

// CodeLLDB is the adapter of the VS Code extension of that name.
var CodeLLDB = &Profile{
	Name: "codelldb",
	// The parentheses keep a trailing ",x" from being read as a format.
	Expression: func(text string) string { return "/nat (" + text + ")" },
	// Without a format, a pointer is shown as what it points to.
	AddressExpression: func(text string) string { return "/nat (" + text + "),x" },
	Describe:          describeCodeLLDB,
	CommandRequest:    func(text string) (string, string) { return text, "_command" },
}

var (
	sizeSummary = regexp.MustCompile(`^size=(\d+)`)
	arrayType   = regexp.MustCompile(`^[^\[(<]*\[(\d+)\]`)
)

func describeCodeLLDB(v dap.Variable) Description {
	switch {
	case v.Name == "[raw]":
		return Description{Hidden: true}
	case v.Name == "[timed out]":
		return Description{Hidden: true, GaveUp: true}
	case v.Value == "<null>":
		return Description{Text: "NULL", Leaf: true}
	}
	description := Description{Text: v.Value}
	if isPointerType(v.Type) && v.MemoryReference != "" {
		description.Leaf = v.Value == "<invalid address>" || strings.HasPrefix(v.Value, `"`)
		if !strings.HasPrefix(v.Value, "0x") && !strings.HasPrefix(v.Value, `"`) {
			description.Text = strings.ToLower(v.MemoryReference) + " " + inBraces(v.Value)
		}
	}
	if match := sizeSummary.FindStringSubmatch(v.Value); match != nil {
		description.Length, _ = strconv.Atoi(match[1])
	} else if match := arrayType.FindStringSubmatch(v.Type); match != nil {
		description.Length, _ = strconv.Atoi(match[1])
	}
	return description
}

func isPointerType(name string) bool {
	return strings.HasSuffix(strings.TrimSuffix(name, "const"), "*")
}

// inBraces keeps a pointee from being read as part of the address before it.
func inBraces(text string) string {
	if strings.HasPrefix(text, "{") || strings.HasPrefix(text, "<") {
		return text
	}
	return "{" + text + "}"
}
