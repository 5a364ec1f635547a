package wholerun

import (
	"fmt"
	"math/rand/v2"
	"strings"
)

const functionCount = 9

// The events of the log.
const (
	entered, argument, returned = '>', 'a', '<'
	thrown, caught              = '!', 'c'
	visited, wrote              = 'v', 'w' // the second global's is the next letter
	allocated, freed, stored    = 'A', 'F', 's'
)

type function struct {
	parameters []kind
	result     kind
	// first and last are its lines.
	first, last int
}

// A source is one seed's program. With changed set, the constant in that one of its mixing lines is another.
type source struct {
	language
	*rand.Rand
	functions      [functionCount]function
	lines          []string
	mixes, changed int
	// end is the line of main's last statement.
	end int
}

func generate(l language, seed uint64, changed int) *source {
	s := &source{language: l, Rand: rand.New(rand.NewPCG(seed, 0)), lines: strings.Split(l.prelude, "\n"), changed: changed}
	for i := range s.functions {
		s.functions[i].result = kind(s.IntN(int(kinds) + 1))
		for range s.IntN(4) * s.IntN(4) {
			s.functions[i].parameters = append(s.functions[i].parameters, kind(s.IntN(int(kinds))))
		}
	}
	s.functions[0].parameters = []kind{wide}
	for i := functionCount - 1; i >= 0; i-- {
		s.function(i)
	}
	s.add(s.main)
	s.renew(false)
	s.add(s.guarded(-1, s.callOf(0, func() string { return "acc" })))
	s.add("acc = " + s.remainder("acc", 1009) + ";")
	for i := range 3 {
		s.add(s.guarded(-1, s.call(i)))
	}
	s.visit()
	s.end = len(s.lines)
	s.add(s.endMain)
	return s
}

func (s *source) add(line string) { s.lines = append(s.lines, line) }

// note logs the line that comes next, unless it is given a place.
func (s *source) note(event rune, number string, place ...int) string {
	return fmt.Sprintf("note('%c', %d, %s)", event, append(place, len(s.lines)+1)[0], number)
}

func (s *source) log(event rune, number string, place ...int) string {
	return fmt.Sprintf(s.discard, s.note(event, number, place...))
}

func (s *source) remainder(number string, divisor int) string {
	if s.extension == "zig" {
		return fmt.Sprintf("@rem(%s, %d)", number, divisor)
	}
	return fmt.Sprintf("(%s) %% %d", number, divisor)
}

func (s *source) function(index int) {
	f := &s.functions[index]
	var parameters []string
	for i, each := range f.parameters {
		parameters = append(parameters, fmt.Sprintf(s.parameter, fmt.Sprint("p", i), s.kinds[each].name))
	}
	result := s.void
	if f.result != none {
		result = s.kinds[f.result].name
	}
	s.add(fmt.Sprintf(s.head, fmt.Sprint("fn", index), strings.Join(parameters, ", "), result))
	f.first = len(s.lines)
	s.add(s.declare + " " + s.log(entered, "0", index))
	for i, each := range f.parameters {
		s.add("acc = " + s.remainder("acc * 7 + "+s.note(argument, fmt.Sprintf(s.kinds[each].to, fmt.Sprint("p", i))), 1009) + ";")
	}
	s.mix()
	s.block(index, 0)
	s.add(s.leave(index))
	s.add("}")
	f.last = len(s.lines)
}

func (s *source) leave(index int) string {
	if result := s.functions[index].result; result != none {
		return "return " + fmt.Sprintf(s.kinds[result].from, s.note(returned, "acc", index)) + ";"
	}
	return s.log(returned, "0", index) + " return;"
}

func (s *source) mix() {
	s.mixes++
	constant := s.IntN(1000)
	if s.mixes == s.changed {
		constant++
	}
	s.add("acc = " + s.remainder(fmt.Sprintf("acc * %d + %d", 2+s.IntN(50), constant), 1009) + ";")
}

func (s *source) visit() { s.add(s.log(visited, "acc")) }

func (s *source) renew(frees bool) {
	if frees {
		s.add(s.log(freed, s.address) + " " + s.free)
	}
	s.add(s.allocate + " " + s.log(allocated, s.address))
	s.add(fmt.Sprintf(s.store, s.note(stored, "acc")))
}

func (s *source) block(index, depth int) {
	for range 2 + s.IntN(4-depth) {
		switch choice := s.IntN(12); {
		case choice < 4 && index < functionCount-1:
			s.add(s.call(index + 1 + s.IntN(functionCount-1-index)))
		case choice == 4 && index < functionCount-1:
			s.add(s.guarded(index, s.call(index+1)))
		case choice == 5 && depth < 2:
			s.add(fmt.Sprintf(s.loop, 2+s.IntN(2)))
			s.mix()
			s.block(index, depth+1)
			s.add("}")
		case (choice == 6 || choice == 7) && depth < 2:
			s.branch(index, depth)
		case choice == 8:
			global := s.IntN(2)
			s.add(fmt.Sprintf(s.write, global, s.note(rune(wrote+global), "acc")))
		case choice == 9:
			s.renew(true)
		default:
			s.mix()
			s.visit()
		}
	}
}

func (s *source) branch(index, depth int) {
	s.add(fmt.Sprintf(s.test, s.remainder("acc", 2+s.IntN(4))+" == 1"))
	s.visit()
	switch choice := s.IntN(4); {
	case choice == 0 && depth == 0: // a return from within an attempt would leave its handler set
		s.add(s.leave(index))
	case choice == 1 && s.throw != "":
		s.add(s.log(thrown, "0") + " " + s.throw)
	default:
		s.block(index, depth+1)
	}
	s.add("}")
}

func (s *source) guarded(catcher int, statement string) string {
	if s.attempt == "" {
		return statement
	}
	return fmt.Sprintf(s.attempt, statement, s.log(caught, "0", catcher))
}

func (s *source) call(index int) string {
	return s.callOf(index, func() string { return s.remainder(fmt.Sprint("acc + ", s.IntN(1000)), 1009) })
}

func (s *source) callOf(index int, number func() string) string {
	var arguments []string
	for _, each := range s.functions[index].parameters {
		arguments = append(arguments, fmt.Sprintf(s.kinds[each].from, number()))
	}
	call, result := fmt.Sprintf("fn%d(%s)", index, strings.Join(arguments, ", ")), s.functions[index].result
	if result == none {
		return call + ";"
	}
	return "acc = " + s.remainder(fmt.Sprintf(s.kinds[result].to, call)+" + acc", 1009) + ";"
}
