package headless

import (
	"bufio"
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"reflect"
	"strings"
	"testing"
	"testing/iotest"
)

func readAll(from io.Reader) (messages []message, ending string) {
	for reader := bufio.NewReader(from); ; {
		m, err := readMessage(reader)
		if err != nil {
			return messages, err.Error()
		}
		messages = append(messages, m)
	}
}

// What is read does not depend on how the bytes were split, and what follows a message never changes it.
func FuzzFraming(f *testing.F) {
	event := framed(`{"seq":1,"type":"event","event":"output","body":{"output":"é"}}`)
	for _, stream := range []string{event + event, event[:30], "\r\n" + event, "Content-Length: 0\r\n\r\n", "Content-Length: 2\nA: b\n\n{}", "garbage\n" + event, framed("null")} {
		f.Add([]byte(stream), uint16(len(stream)/2+1))
	}
	f.Fuzz(func(t *testing.T, stream []byte, cut uint16) {
		whole, ending := readAll(bytes.NewReader(stream))
		if split, splitEnding := readAll(iotest.OneByteReader(bytes.NewReader(stream))); !reflect.DeepEqual(split, whole) || splitEnding != ending {
			t.Errorf("byte by byte it is %+v (%s), and whole %+v (%s)", split, splitEnding, whole, ending)
		}
		if start, _ := readAll(bytes.NewReader(stream[:min(int(cut), len(stream))])); len(start) > len(whole) || (start != nil && !reflect.DeepEqual(start, whole[:len(start)])) {
			t.Errorf("cut at %d it is %+v, and whole %+v", cut, start, whole)
		}
	})
}

// Output that looks like DAP stays inside its own message.
func FuzzFramingOfOutput(f *testing.F) {
	f.Add(framed(`{"type":"event","event":"exited"}`))
	f.Add("é\r\n\r\n")
	f.Fuzz(func(t *testing.T, printed string) {
		body, _ := json.Marshal(printed)
		got, ending := readAll(strings.NewReader(framed(fmt.Sprintf(`{"seq":1,"body":%s}`, body)) + framed(`{"seq":2}`)))
		if len(got) != 2 || !bytes.Equal(got[0].Body, body) || got[1].Seq != 2 || ending != "EOF" {
			t.Errorf("got %+v (%s)", got, ending)
		}
	})
}
