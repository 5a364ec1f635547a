package main

import (
	"bytes"
	"os"
	"strings"
	"testing"
)

const protocolDir = "../.."

func TestCommittedSchemaIsCurrent(t *testing.T) {
	want, err := render(protocolDir)
	if err != nil {
		t.Fatal(err)
	}
	got, err := os.ReadFile(protocolDir + "/schema.json")
	if err != nil {
		t.Fatal(err)
	}
	if !bytes.Equal(got, want) {
		t.Error("protocol/schema.json is out of date; run scripts/generate")
	}
}

func TestUnregisteredNameIsAnError(t *testing.T) {
	for _, name := range []string{"CommandNew", "EventNew"} {
		_, err := buildSchema(&source{untyped: map[string]string{name: "new"}})
		if err == nil || !strings.Contains(err.Error(), name) {
			t.Errorf("error = %v, want one that names %s", err, name)
		}
	}
}
