package inspect

import (
	"context"
	"errors"
	"testing"
)

func TestAPauseIsNotSentOnceItsTimeHasGone(t *testing.T) {
	late := errors.New("the script took too long to load")
	ctx, cancel := context.WithCancelCause(t.Context())
	cancel(late)
	// With no connection, any request would panic.
	if err := (plainDAP{Debuggee: &Debuggee{}}).Pause(ctx, 1, false); !errors.Is(err, late) {
		t.Errorf("the pause gave %v", err)
	}
}
