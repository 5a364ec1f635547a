package report

import (
	"math/rand/v2"
	"regexp"
	"strconv"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/debugger-mcp/debugger-mcp/mcp-server/internal/inspect"
)

var nextPage = regexp.MustCompile(`\n\d+ more lines \[ref 7\].*start=(\d+)\)$`)

func TestPagingACutReplyGivesBackEveryByte(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 200 {
		var source []string
		for range 1 + random.IntN(600) {
			width := random.IntN([]int{3, 80, 80, 3000}[random.IntN(4)])
			source = append(source, strings.Repeat([]string{"a", "é", "語"}[random.IntN(3)], width))
		}
		text := strings.Join(source, "\n")

		var recorded, pages []string
		page := Fit(text, func(lines []string) int { recorded = lines; return 7 })
		for {
			if len(page) > MaxBytes || strings.Count(page, "\n") >= MaxLines || !utf8.ValidString(page) {
				t.Fatalf("a page has %d bytes and %d lines, or splits a character", len(page), strings.Count(page, "\n")+1)
			}
			more := nextPage.FindStringSubmatch(page)
			if more == nil {
				pages = append(pages, page)
				break
			}
			pages = append(pages, strings.TrimSuffix(page, more[0]))
			start, _ := strconv.Atoi(more[1])
			page = Recorded(7, recorded, inspect.Window{Start: start})
		}
		if got := strings.ReplaceAll(strings.Join(pages, "\n"), "\\\n  ", ""); got != text {
			t.Fatalf("the pages hold %d bytes, and the text has %d", len(got), len(text))
		}
	}
}
