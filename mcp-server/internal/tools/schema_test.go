package tools

import (
	"strings"
	"testing"
)

func TestNormalize(t *testing.T) {
	schema := flatSchema[struct {
		Address string   `json:"address"`
		Count   *int     `json:"count,omitempty"`
		Flag    bool     `json:"flag,omitempty"`
		Items   []string `json:"items,omitempty"`
	}]()
	for given, want := range map[string]string{
		`{"address":"1","count":"12","flag":"true"}`: `{"address":"1","count":12,"flag":true}`,
		`{"address":18446744073709551615}`:           `{"address":"18446744073709551615"}`,
		`{"address":"p","count":null,"flag":""}`:     `{"address":"p"}`,
		`{"address":"p","items":"[\"a\", 2]"}`:       `{"address":"p","items":["a","2"]}`,
		`{"address":"p","items":"v[1]"}`:             `{"address":"p","items":["v[1]"]}`,
		`"{\"address\":\"p\",\"count\":3.0}"`:        `{"address":"p","count":3}`,
		`{"address":"p","count":-1}`:                 `count must be a whole number, 0 or more, not -1`,
		`{"address":"p","count":"NaN"}`:              `count must be a whole number`,
		`{"address":"p","count":1e300}`:              `count must be a whole number`,
		`{"address":"p","size":1}`:                   `no argument "size"; it takes address, count, flag, items`,
		`{"address":"p","items":{"a":1}}`:            `items must be an array of strings`,
		`null`:                                       `address is missing`,
	} {
		got, err := normalize(schema, []byte(given))
		if err != nil {
			got = []byte(err.Error())
		}
		if !strings.Contains(string(got), want) {
			t.Errorf("normalize(%s) = %s, want %s", given, got, want)
		}
	}
}
