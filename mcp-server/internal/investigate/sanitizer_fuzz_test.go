package investigate

import (
	"reflect"
	"strings"
	"testing"

	"github.com/debugger-mcp/debugger-mcp/mcp-server/internal/debugger"
	"github.com/debugger-mcp/debugger-mcp/mcp-server/internal/inspect"
)

const useAfterFree = `==41==ERROR: AddressSanitizer: heap-use-after-free on address 0x502000000014 at pc 0x55d0 bp 0x7ffc sp 0x7ffb
READ of size 4 at 0x502000000014 thread T0
    #0 0x55d0 in stale /src/a.c:14

0x502000000014 is located 4 bytes inside of 16-byte region [0x502000000010,0x502000000020)
freed by thread T0 here:
    #0 0x7f10 in __interceptor_free ../../src/libsanitizer/asan_malloc_linux.cpp:52
    #1 0x55d1 in discard(int*, int) /src/my dir/a.c:9:3

previously allocated by thread T0 here:
    #1 0x55d2 in make_scores /src/a.c:8`

const dataRace = `WARNING: ThreadSanitizer: data race (pid=7)
  Write of size 4 at 0x55d0 by main thread:
    #0 race /src/a.c:33 (a+0x1f)
  Previous write of size 4 at 0x55d0 by thread T1:
    #0 visit /src/a.c:23 (a+0x2f)
  Location is global 'visits' of size 4 at 0x55d0 (a+0x40)`

func summaryOf(report string) reportSummary {
	return summariseReport(strings.Split(report, "\n"), func(function, path string, line int) inspect.Frame {
		return inspect.Frame{Function: function, Path: path, Line: line, Library: !strings.HasPrefix(path, "/")}
	})
}

// A summary is short, names only frames that its report has, and owes nothing to what was printed before that.
func FuzzSanitizerReports(f *testing.F) {
	f.Add(useAfterFree)
	f.Add(dataRace)
	f.Add("ERROR: AddressSanitizer: stack-buffer-overflow on address 0x1\n    [32, 48) 'name' (line 3) <== Memory access at offset 48 overflows this variable")
	f.Add("READ of size 4")
	f.Add("\x1b[1m\x1b[31m" + strings.Repeat("freed by thread T0 here:\n"+strings.Repeat("#0 f /a.c:1\n", 9), 9))
	want := reportSummary{kind: "heap-use-after-free, read of size 4", place: "4 bytes inside of 16-byte region", trails: []debugger.Trail{
		{Event: "Freed by thread T0", Frames: []inspect.Frame{{Function: "discard(int*, int)", Path: "/src/my dir/a.c", Line: 9}}},
		{Event: "Allocated by thread T0", Frames: []inspect.Frame{{Function: "make_scores", Path: "/src/a.c", Line: 8}}},
	}}
	f.Fuzz(func(t *testing.T, text string) {
		if got := summaryOf(text + "\n" + useAfterFree); !reflect.DeepEqual(got, want) {
			t.Errorf("after that text, a report gives %+v", got)
		}
		summary, plain := summaryOf(text), colour.ReplaceAllString(text, "")
		if len(summary.trails) > maxTrails || (summary.kind != "" && !strings.Contains(plain, "Sanitizer: ")) {
			t.Errorf("the summary is %+v", summary)
		}
		for _, trail := range summary.trails {
			for i, frame := range trail.Frames {
				if i == maxTrailFrames || !strings.Contains(plain, frame.Function+" "+frame.Path+":") {
					t.Errorf("frame %d of %q is %+v", i, trail.Event, frame)
				}
			}
		}
	})
}
