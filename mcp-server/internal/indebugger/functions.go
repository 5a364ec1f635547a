package indebugger

// These find a function by the name that a person would write.
var (
	// ExpectFunctions comes at a stop, before the adapter is given breakpoints on them.
	ExpectFunctions = Operation[FunctionNames, Nothing]{"expectFunctions"}
	// BindFunctions moves the adapter's breakpoints on these functions to where they are meant, and leaves all others to LLDB.
	BindFunctions = Operation[BindFunctionsRequest, Nothing]{"bindFunctions"}
	// ExplainFunction says why a name has no code.
	ExplainFunction = Operation[ExplainFunctionRequest, ExplainFunctionAnswer]{"explainFunction"}
)

// BindFunctionsRequest has the rule of each breakpoint, whose place is the function's name.
type BindFunctionsRequest struct {
	Functions []Rule `json:"functions"`
	// File gets a FunctionRow for each, and another whenever a library changes that.
	File string `json:"file"`
}

// FunctionRow says what became of a name.
type FunctionRow struct {
	Function string `json:"function"`
	Bound    bool   `json:"bound"`
	// Foreign is set when a lone word bound in library code.
	Foreign bool   `json:"foreign,omitempty"`
	Why     string `json:"why,omitempty"`
}

// ExplainFunctionRequest holds a name as it was written.
type ExplainFunctionRequest struct {
	Name string `json:"name"`
}

// ExplainFunctionAnswer gives the reason, and the nearest names.
type ExplainFunctionAnswer struct {
	Why string `json:"why"`
}
