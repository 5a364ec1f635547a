package headless

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"strings"
	"testing"
	"testing/iotest"
)

func framed(body string) string { return fmt.Sprintf("Content-Length: %d\r\n\r\n%s", len(body), body) }

func TestReadMessageReadsAStream(t *testing.T) {
	stream := framed(`{"seq":1,"event":"é"}`) +
		"\r\ncontent-length:9\nContent-Type: application/json\n\n" + `{"seq":2}` +
		framed(`{"seq":3,"type":"event","event":"unheardOf","extra":[]}`)
	reader := bufio.NewReader(iotest.OneByteReader(strings.NewReader(stream)))
	for i, event := range []string{"é", "", "unheardOf"} {
		if got, err := readMessage(reader); err != nil || got.Seq != i+1 || got.Event != event {
			t.Fatalf("message %d is %+v, %v", i+1, got, err)
		}
	}
	if _, err := readMessage(reader); !errors.Is(err, io.EOF) {
		t.Errorf("the stream ends with %v, want EOF", err)
	}
}

func TestReadMessageTakesMoreThan4MiB(t *testing.T) {
	body := `"` + strings.Repeat("x", 5<<20) + `"`
	got, err := readMessage(bufio.NewReader(strings.NewReader(framed(`{"body":` + body + `}`))))
	if err != nil || string(got.Body) != body {
		t.Errorf("got %d bytes, %v, want %d", len(got.Body), err, len(body))
	}
}

func TestReadMessageRefuses(t *testing.T) {
	for stream, want := range map[string]string{
		"Segmentation fault\n":                                       `it sent "Segmentation fault", which is not DAP`,
		"Content-Length: -1\r\n\r\n":                                 "not a usable length",
		"Content-Length: x\r\n\r\n":                                  "not a usable length",
		fmt.Sprintf("Content-Length: %d\r\n\r\n", maxMessageBytes+1): "not a usable length",
		"Content-Length: 9\r\n\r\n{}":                                "unexpected EOF",
		framed("{]"):                                                 "a message that is not DAP",
		strings.Repeat("x", 10_000):                                  "buffer full",
	} {
		if _, err := readMessage(bufio.NewReader(strings.NewReader(stream))); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%.40q gives %v, want %q", stream, err, want)
		}
	}
}

func TestARefusalFillsInItsVariables(t *testing.T) {
	refused := message{Body: []byte(`{"error":{"id":1,"format":"no {what} in {other}","variables":{"what":"frame"}}}`)}
	if got := refused.refusal().Error(); !strings.HasSuffix(got, "no frame in {other}") {
		t.Errorf("the refusal reads %q", got)
	}
}
