package indebugger

import (
	"net"
	"strconv"
	"strings"
)

// Arrive looks at the first stop of a stub's program, whoever connected to it.
var Arrive = Operation[ArriveRequest, ArriveAnswer]{"arrive"}

// Stub is where a gdb stub listens: on a Unix socket, or else on a host's port.
type Stub struct {
	Socket string `json:"socket,omitempty"`
	Host   string `json:"host,omitempty"`
	Port   int    `json:"port,omitempty"`
}

func (s Stub) String() string {
	if s.Socket != "" {
		return s.Socket
	}
	return net.JoinHostPort(s.Host, strconv.Itoa(s.Port))
}

// ArriveRequest says where the first report is to be.
type ArriveRequest struct {
	// MayRun is set at the first stop after a connection of ours.
	MayRun bool `json:"mayRun,omitempty"`
	// StopAtMain keeps a program that has begun where it is.
	StopAtMain bool `json:"stopAtMain,omitempty"`
}

// ArriveAnswer says what the first stop is.
type ArriveAnswer struct {
	// Held is set when the program is only where the stub held it, and RunsOn when that is not to be reported.
	Held   bool `json:"held,omitempty"`
	RunsOn bool `json:"runsOn,omitempty"`
	// Deaf is set for a stub that takes no interrupt.
	Deaf bool `json:"deaf,omitempty"`
	// Notes are for the first report.
	Notes []string `json:"notes,omitempty"`
}

// SaysStubLost recognises the output that any operation gives once the stub has gone.
func SaysStubLost(output string) bool {
	return strings.HasSuffix(strings.TrimSpace(output), `{"stubLost":true}`)
}
