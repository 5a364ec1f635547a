package report

import "testing"

func TestAnAddressStaysWhereItTellsSomething(t *testing.T) {
	for values, want := range map[string]string{
		`p = 0x10 {next = 0x20}`:             `p = &{next = 0x20}`,
		`p = 0x10 {n = 1}, q = 0x10 {n = 1}`: `p = 0x10 {n = 1}, q = 0x10 {n = 1}`,
		`p = 0x10 {next = 0x10 <cycle>}`:     `p = 0x10 {next = 0x10 <cycle>}`,
		`c = '"', text = "\" 0x10 {"`:        `c = '"', text = "\" 0x10 {"`,
	} {
		if got := withoutAddresses(values); got != want {
			t.Errorf("%s became %s, want %s", values, got, want)
		}
	}
}
