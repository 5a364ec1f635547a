package tools

import (
	"testing"
	"time"
)

func TestNoWaitOutlastsACall(t *testing.T) {
	for seconds, want := range map[float64]time.Duration{0: 0, 0.5: 500 * time.Millisecond, 45: maxWait, 600: maxWait, maxInteger: maxWait} {
		if got := (timeoutArg{&seconds}).wait(defaultWait); got != want {
			t.Errorf("timeoutSeconds %v waits %s, want %s", seconds, got, want)
		}
	}
	if maxWait != 45*time.Second || callLimit <= maxWait || callLimit+time.Second >= 50*time.Second {
		t.Errorf("a wait of %s and a limit of %s do not leave an answer within 50 s", maxWait, callLimit)
	}
}
