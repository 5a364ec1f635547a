package headless

import (
	"bytes"
	"io"
	"testing"
)

func TestAFlushShowsAllThatWasWrittenAndNoMark(t *testing.T) {
	pipe, err := openOutputPipe(io.Discard)
	if err != nil {
		t.Fatal(err)
	}
	defer pipe.Close()
	_, _ = pipe.theirs.WriteString("the adapter's own")
	var shown []byte
	pipe.showFromNow(func(data []byte) { shown = append(shown, data...) })
	// The sizes put the mark across the end of a read, and each text ends as a mark begins.
	for size := 16<<10 - 2*len(pipe.mark); size <= 16<<10; size++ {
		written := append(bytes.Repeat([]byte{'x'}, size), pipe.mark[:size%len(pipe.mark)]...)
		shown = nil
		_, _ = pipe.theirs.Write(written)
		if pipe.Flush(); !bytes.Equal(shown, written) {
			t.Fatalf("%d bytes were written, and %d shown", len(written), len(shown))
		}
	}
	pipe.Close()
	<-pipe.stopped
}
