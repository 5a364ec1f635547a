package main

import (
	"fmt"
	"io"
	"slices"
	"strings"
	"time"
)

// markdown prints a table line by line, and nothing if it gets no line.
type markdown struct {
	out     io.Writer
	columns []string
	begun   bool
}

func (m *markdown) print(cells []string) {
	if !m.begun {
		m.begun = true
		m.print(m.columns)
		fmt.Fprintf(m.out, "|---|---|%s\n", strings.Repeat("--:|", len(m.columns)-2))
	}
	fmt.Fprintf(m.out, "| %s |%s\n", strings.Join(cells, " | "), strings.Repeat(" |", len(m.columns)-len(cells)))
}

func (m *markdown) end() {
	if m.begun {
		fmt.Fprintln(m.out)
	}
}

func median[T ~int | ~int64](samples []T) T {
	sorted := slices.Sorted(slices.Values(samples))
	return (sorted[(len(sorted)-1)/2] + sorted[len(sorted)/2]) / 2
}

func milliseconds(d time.Duration) string {
	if d >= 100*time.Millisecond {
		return fmt.Sprintf("%d ms", d.Milliseconds())
	}
	return fmt.Sprintf("%.1f ms", d.Seconds()*1000)
}

func mebibytes(kibibytes int) string { return fmt.Sprintf("%.1f MiB", float64(kibibytes)/1024) }

func times(ratio float64) string { return fmt.Sprintf("%.2f×", ratio) }

// beside gives two figures, and the second's ratio to the first.
func beside[T ~int | ~int64](work string, first, second T, format func(T) string) line {
	return line{work, []string{format(first), format(second), times(float64(second) / float64(first))}}
}

func verdict(holds bool) string {
	if holds {
		return "yes"
	}
	return "**no**"
}
