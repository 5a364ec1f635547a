// Package oracle checks the values that the debugger shows against what generated programs print by their own code.
//
// A generator (c.go, cpp.go, rust.go, zig.go) picks types, scopes and expressions. The program fills its variables
// from a seeded random stream, and writes each to a file before it reaches a stop (truth.go). A session (session.go)
// asks for the same values, and match.go judges each answer. docs/accuracy.md has the method.
package oracle
