package headless

import (
	"io"
	"net"
	"testing"
)

func TestOnlyTheCallerWithTheSecretIsAccepted(t *testing.T) {
	listener, err := listenOnLoopback("secret\n")
	if err != nil {
		t.Fatal(err)
	}
	accepted := make(chan net.Conn)
	go func() {
		connection, _ := listener.Accept()
		accepted <- connection
	}()
	call := func(text string) net.Conn {
		connection, err := net.Dial("tcp", listener.Addr().String())
		if err != nil {
			t.Fatal(err)
		}
		t.Cleanup(func() { _ = connection.Close() })
		_, _ = io.WriteString(connection, text)
		return connection
	}
	call("") // it stays, and says nothing
	if answer, _ := io.ReadAll(call("wrong!\n")); len(answer) > 0 {
		t.Errorf("a caller without the secret was sent %q", answer)
	}
	_ = call("secret\nmessage").Close()
	if got, _ := io.ReadAll(<-accepted); string(got) != "message" {
		t.Errorf("the accepted connection has %q", got)
	}
	if _, err := listener.TCPListener.Accept(); err == nil {
		t.Error("the port is still open")
	}
}
