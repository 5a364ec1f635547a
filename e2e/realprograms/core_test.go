package realprograms

import (
	"bytes"
	"debug/elf"
	"encoding/binary"
	"encoding/hex"
	"fmt"
	"os"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/debugger-mcp/debugger-mcp/e2e/harness"
)

// Only one debugger can trace a process, and LLDB cannot save a core file that gdb reads. So this file writes
// one, for Linux on x86-64: the memory comes from the kernel, and the registers from the session.

// In the order of the kernel's user_regs_struct. No variable lives in the one marked "-".
var generalRegisters = strings.Fields("r15 r14 r13 r12 rbp rbx r11 r10 r9 r8 rax rcx rdx rsi rdi - rip cs rflags rsp ss fs_base")

var (
	registerLine = regexp.MustCompile(`(\w+) = (?:(0x[0-9a-f]+)|\{(.*)\})`)
	mappingLine  = regexp.MustCompile(`(?m)^([0-9a-f]+)-([0-9a-f]+) r.(.). \S+ \S+ (\d+)`)
)

func writeCore(t *testing.T, agent *harness.TestAgent, pid int, path string) {
	t.Helper()
	proc := fmt.Sprintf("/proc/%d/", pid)
	status, floats := registerNotes(t, agent, pid)
	const noteAuxv = 6
	notes := slices.Concat(note(elf.NT_PRSTATUS, status), note(elf.NT_FPREGSET, floats), note(noteAuxv, must(os.ReadFile(proc+"auxv"))(t)))
	headers, contents := []elf.Prog64{{Type: uint32(elf.PT_NOTE), Filesz: uint64(len(notes))}}, [][]byte{notes}

	memory := must(os.Open(proc + "mem"))(t)
	defer memory.Close()
	for _, mapping := range mappingLine.FindAllStringSubmatch(string(must(os.ReadFile(proc+"maps"))(t)), -1) {
		if mapping[3] == "x" && mapping[4] != "0" {
			continue // gdb reads code from its file, where it has no breakpoints
		}
		start, end := must(strconv.ParseUint(mapping[1], 16, 64))(t), must(strconv.ParseUint(mapping[2], 16, 64))(t)
		content := make([]byte, end-start)
		size, _ := memory.ReadAt(content, int64(start)) // the kernel refuses its own pages
		headers = append(headers, elf.Prog64{Type: uint32(elf.PT_LOAD), Flags: uint32(elf.PF_R | elf.PF_W), Vaddr: start, Filesz: uint64(size), Memsz: uint64(size)})
		contents = append(contents, content[:size])
	}

	header := elf.Header64{
		Ident: [16]byte{0x7f, 'E', 'L', 'F', byte(elf.ELFCLASS64), byte(elf.ELFDATA2LSB), 1}, Type: uint16(elf.ET_CORE), Machine: uint16(elf.EM_X86_64),
		Version: 1, Phoff: 64, Ehsize: 64, Phentsize: 56, Phnum: uint16(len(headers)),
	}
	offset := uint64(binary.Size(header) + binary.Size(headers))
	for i := range headers {
		headers[i].Off = offset
		offset += headers[i].Filesz
	}
	file := must(os.Create(path))(t)
	check(t, binary.Write(file, binary.LittleEndian, header))
	check(t, binary.Write(file, binary.LittleEndian, headers))
	for _, content := range contents {
		must(file.Write(content))(t)
	}
	check(t, file.Close())
}

// registerNotes returns the kernel's elf_prstatus and user_fpregs_struct.
func registerNotes(t *testing.T, agent *harness.TestAgent, pid int) (status, floats []byte) {
	t.Helper()
	const pidAt, registersAt, vectorsAt = 32, 112, 160
	var vectors []string
	for i := range 16 {
		vectors = append(vectors, fmt.Sprint("xmm", i))
	}
	reply := agent.OK("debugger_readRegisters", harness.Args{"frame": 0}) + "\n" +
		agent.OK("debugger_executeLldbCommand", harness.Args{"command": "register read " + strings.Join(vectors, " "), "frame": 0})
	lines := slices.DeleteFunc(registerLine.FindAllStringSubmatch(reply, -1), func(line []string) bool {
		return !slices.Contains(generalRegisters, line[1]) && !slices.Contains(vectors, line[1])
	})
	if len(lines) != len(generalRegisters)-1+len(vectors) {
		t.Fatalf("some registers are missing:\n%s", reply)
	}
	status, floats = make([]byte, 336), make([]byte, 512)
	binary.LittleEndian.PutUint32(status[pidAt:], uint32(pid))
	for _, line := range lines {
		if number, isVector := strings.CutPrefix(line[1], "xmm"); isVector {
			copy(floats[vectorsAt+16*must(strconv.Atoi(number))(t):], must(hex.DecodeString(strings.NewReplacer("0x", "", " ", "").Replace(line[3])))(t))
		} else {
			binary.LittleEndian.PutUint64(status[registersAt+8*slices.Index(generalRegisters, line[1]):], must(strconv.ParseUint(line[2], 0, 64))(t))
		}
	}
	return status, floats
}

func note(kind elf.NType, content []byte) []byte {
	var header bytes.Buffer
	_ = binary.Write(&header, binary.LittleEndian, []uint32{uint32(len("CORE\x00")), uint32(len(content)), uint32(kind)}) // a buffer cannot fail
	return slices.Concat(header.Bytes(), []byte("CORE\x00\x00\x00\x00"), content)
}
