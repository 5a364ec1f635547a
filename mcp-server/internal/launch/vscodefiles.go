package launch

import (
	"bytes"
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"runtime"
	"strconv"
	"strings"

	"github.com/tailscale/hujson"
)

type object = map[string]any

var byteOrderMark = []byte("\uFEFF")

// readSettings reads one of VS Code's files, which may have comments and trailing commas.
func readSettings(path string, into any) error {
	data, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	if bytes.IndexByte(data, 0) >= 0 {
		return fmt.Errorf("%s is not UTF-8 text (UTF-16, perhaps); save it as UTF-8", path)
	}
	// A comment on the last line needs its line end.
	if data, err = hujson.Standardize(append(bytes.TrimPrefix(data, byteOrderMark), '\n')); err == nil {
		err = json.Unmarshal(data, into)
	}
	if err != nil {
		return fmt.Errorf("%s cannot be read: %s; correct the file", path, strings.TrimPrefix(err.Error(), "hujson: "))
	}
	return nil
}

// forThisSystem applies an entry's section for this operating system.
func forThisSystem(entry object) object {
	merged := maps.Clone(entry)
	own, _ := entry[map[string]string{"linux": "linux", "darwin": "osx", "windows": "windows"}[runtime.GOOS]].(object)
	maps.Copy(merged, own)
	for _, system := range []string{"linux", "osx", "windows"} {
		delete(merged, system)
	}
	return merged
}

// decode fills a struct from a part of a file.
func decode(value, into any) error {
	data, _ := json.Marshal(value) // it came from JSON
	return json.Unmarshal(data, into)
}

// asText spells a JSON value where text is meant, as when a port is written as a number.
func asText(value any) string {
	if number, isNumber := value.(float64); isNumber {
		return strconv.FormatFloat(number, 'f', -1, 64)
	}
	return fmt.Sprint(value)
}

func entriesOf(env map[string]string) (entries []string) {
	for name, value := range env {
		entries = append(entries, name+"="+value)
	}
	return entries
}
