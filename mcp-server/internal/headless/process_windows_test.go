package headless

import (
	"bufio"
	"io"
	"os"
	"os/exec"
	"testing"
	"time"
)

// TestMain also plays an adapter, which starts a child when it is told to, and that child.
func TestMain(m *testing.M) {
	switch os.Args[len(os.Args)-1] {
	case "adapter":
		_, _ = os.Stdin.Read(make([]byte, 1))
		child := exec.Command(os.Args[0], "child")
		child.Stdout = os.Stdout
		_ = child.Run()
	case "child":
		_, _ = os.Stdout.WriteString("started\n")
		time.Sleep(time.Hour)
	default:
		m.Run()
	}
}

func TestAnAdaptersDescendantsEndWithIt(t *testing.T) {
	adapter := exec.Command(os.Args[0], "adapter")
	adapter.SysProcAttr = ownSession()
	input, _ := adapter.StdinPipe()
	output, _ := adapter.StdoutPipe()
	if err := adapter.Start(); err != nil {
		t.Fatal(err)
	}
	kill, err := ownDescendants(adapter.Process)
	if err != nil {
		t.Fatal(err)
	}
	_, _ = input.Write([]byte{0})
	if line, err := bufio.NewReader(output).ReadString('\n'); line != "started\n" {
		t.Fatalf("the child printed %q: %v", line, err)
	}
	kill()
	// The pipe ends only once both have.
	if _, err := io.ReadAll(output); err != nil {
		t.Error(err)
	}
	_ = adapter.Wait()
}
