package tools

import (
	"bytes"
	"encoding/json"
	"testing"
)

// Arguments that normalize accepts fit the handler's struct, and are then left as they are.
func FuzzNormalize(f *testing.F) {
	for _, given := range []string{`{"pid":"12","stopOnEntry":"true","timeoutSeconds":1e3}`, `{"args":"[\"a\", 2]","env":"A=b","stdin":null}`, `"{\"where\":7}"`, `{"pid":-0}`, `[]`} {
		f.Add([]byte(given))
	}
	schema := flatSchema[startArgs]()
	f.Fuzz(func(t *testing.T, given []byte) {
		once, err := normalize(schema, given)
		if err != nil {
			return
		}
		var args startArgs
		if err := json.Unmarshal(once, &args); err != nil || args.PID < 0 || args.wait(0) < 0 || args.wait(0) > maxWait {
			t.Errorf("%s becomes %s: %v", given, once, err)
		}
		if twice, err := normalize(schema, once); err != nil || !bytes.Equal(twice, once) {
			t.Errorf("%s becomes %s, and then %s, %v", given, once, twice, err)
		}
	})
}
