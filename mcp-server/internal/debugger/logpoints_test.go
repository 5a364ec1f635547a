package debugger

import (
	"slices"
	"testing"
)

func TestLogpointLinesAreToldApartHoweverTheyAreRead(t *testing.T) {
	written := "one\ntw" + logMark + "i = 1\n" + logMark + "\no\x1el\x1e" + logMark + "i = 2\nend\x1elo"
	for size := 1; size <= len(written); size++ {
		var own, all []byte
		var splitter logSplitter
		toProgram := func(data []byte) { own, all = append(own, data...), append(all, data...) }
		toLog := func(data []byte) { all = append(all, data...) }
		for piece := range slices.Chunk([]byte(written), size) {
			splitter.write(piece, toProgram, toLog)
		}
		splitter.flush(toProgram)
		if string(own) != "one\ntwo\x1el\x1eend\x1elo" || string(all) != "one\ntwi = 1\n\no\x1el\x1ei = 2\nend\x1elo" {
			t.Errorf("in pieces of %d, the program's is %q and the whole %q", size, own, all)
		}
	}
}
