package indebugger

// These find the call in which a busy program loops, by letting it run on for a moment.
var (
	// FindBusy chooses a thread that is not waiting, the given one if it can.
	FindBusy = Operation[BusyThread, BusyThread]{"findBusy"}
	// WatchReturns notes from now on which of a thread's calls end.
	WatchReturns = Operation[WatchReturnsRequest, Nothing]{"watchReturns"}
	// IsStarved says, while the program runs, whether that thread has had too little of the processor so far.
	IsStarved = Operation[Nothing, IsStarvedAnswer]{"isStarved"}
	// FindLoop names the innermost of those calls that has not ended. Steps from this stop then begin there.
	FindLoop = Operation[Nothing, FindLoopAnswer]{"findLoop"}
)

// BusyThread names a thread. In an answer, 0 means that there is no loop to look for.
type BusyThread struct {
	Thread int `json:"thread"`
}

// WatchReturnsRequest names the thread, and the owner of the hidden breakpoint.
type WatchReturnsRequest struct {
	Owner  string `json:"owner"`
	Thread int    `json:"thread"`
}

// IsStarvedAnswer is false where the system does not tell.
type IsStarvedAnswer struct {
	Starved bool `json:"starved"`
}

// FindLoopAnswer has no loop if every call has ended, or the thread now waits.
type FindLoopAnswer struct {
	Loop *Loop `json:"loop,omitempty"`
	// TryAgain is set when either stop was at a place from which LLDB may not find the callers.
	TryAgain bool `json:"tryAgain,omitempty"`
}

// Loop is a call that has not returned.
type Loop struct {
	Frame
	// Innermost is the index of the first call that was not seen to end. One above the loop's could not be followed.
	Innermost int `json:"innermost"`
	// MayBeOuter is set when the thread hardly ran.
	MayBeOuter bool `json:"mayBeOuter"`
}
