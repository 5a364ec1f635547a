package probes

import (
	"encoding/binary"
	"encoding/hex"
	"os/exec"
	"regexp"
	"strconv"
	"strings"
	"testing"
)

var listed = regexp.MustCompile(`(?m)^ *([0-9a-f]+):\t([0-9a-f ]+)\t(.*?)(?:# ([0-9a-f]+).*)?$`)

// A wrong length, or a missed operand, would corrupt the program. The C library's vector functions have every kind of encoding.
func TestDecodingAgreesWithObjdump(t *testing.T) {
	library, err := exec.CommandContext(t.Context(), "gcc", "-print-file-name=libmvec.so.1").Output()
	if err != nil {
		t.Fatal(err)
	}
	listing, err := exec.CommandContext(t.Context(), "objdump", "--disassemble", "--insn-width=15", strings.TrimSpace(string(library))).Output()
	if err != nil {
		t.Fatal(err)
	}
	relative := 0
	for _, row := range listed.FindAllStringSubmatch(string(listing), -1) {
		address, _ := strconv.ParseUint(row[1], 16, 64)
		code, _ := hex.DecodeString(strings.ReplaceAll(row[2], " ", ""))
		inst, ok := decodeOne(append(code, make([]byte, longestInstruction)...))
		one := describe(inst, address)
		if !ok || inst.Len != len(code) || strings.Contains(row[3], "(%rip)") != (one.relativeAt > 0) {
			t.Fatalf("%s is decoded as %v, %+v", row[0], inst, one)
		} else if one.relativeAt == 0 {
			continue
		}
		relative++
		if want, _ := strconv.ParseUint(row[4], 16, 64); one.end()+uint64(int32(binary.LittleEndian.Uint32(code[one.relativeAt:]))) != want {
			t.Fatalf("%s has its displacement at %d", row[0], one.relativeAt)
		}
	}
	if relative < 100 {
		t.Errorf("only %d instructions were relative to rip", relative)
	}
}
