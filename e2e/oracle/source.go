package oracle

import (
	"embed"
	"fmt"
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
)

//go:embed prelude
var preludes embed.FS

// A program is generated source, with what its output refers to by number.
type program struct {
	text    string
	probes  []probe
	sites   []site
	statics []string // locals that have a value even where they are out of scope
}

// A probe is an expression that the program prints.
type probe struct {
	expression string
	frame      int
	isComputed bool
}

// A site is a line to stop at. Its comment holds its number.
type site struct {
	returns string   // the type of the result, if the function is to be stepped out of
	pending []string // names that an enclosing scope declares further down
}

const siteMark = "// @site:"

// isPlainName matches the variables whose names may be reused.
var isPlainName = regexp.MustCompile(`^[vg]\d+$`)

type class int

const (
	other class = iota
	integer
	floating
	boolean
)

// A datatype is what a generator must know of a type to use it.
type datatype struct {
	name      string
	class     class
	bits      int
	signed    bool
	parts     []variable // those that every value has, each named by a path with % for the whole
	isKey     bool       // it can be ordered and hashed
	isArray   bool
	uses      []string            // expressions that suit it, with % and # for two values
	fill      func(string) string // C only: statements that give a place a random value
	show      func(string) string // C only: statements that print it
	isBinding bool                // C++ only: it is that of a structured binding
}

type variable struct {
	name string
	*datatype
	isLocal bool
}

// A dialect writes what differs between the languages.
type dialect interface {
	// local declares a variable with a random value.
	local(name string) *datatype
	// show returns statements that print an expression. Its type is nil if it was computed.
	show(v variable) string
	expression() string
	// nest writes a random kind of scope around inner.
	nest(inner func())
	// call writes a call, and a function around inner.
	call(inner func())
	// result writes a function that returns a random value, and a call that prints it.
	result()
}

// source is the part of a generator that all languages share.
type source struct {
	*rand.Rand
	program
	dialect dialect
	top     strings.Builder // types, globals and finished functions
	body    *strings.Builder
	scopes  [][]variable
	names   int
	// canShadow is whether an inner scope may reuse a name, and canRedeclare whether the same scope may.
	canShadow, canRedeclare bool
}

// The size of a program.
const (
	scenes            = 2
	globals           = 6
	results           = 14
	expressionsAtStop = 8
)

func newSource(seed uint64, prelude ...string) *source {
	s := &source{Rand: rand.New(rand.NewPCG(seed, 0)), body: &strings.Builder{}, scopes: [][]variable{nil}, canShadow: true}
	for _, name := range prelude {
		text, err := preludes.ReadFile("prelude/" + name)
		if err != nil {
			panic(err)
		}
		s.top.Write(text)
	}
	return s
}

func pick[T any](s *source, choices ...T) T { return choices[s.IntN(len(choices))] }

func (s *source) oneIn(n int) bool { return s.IntN(n) == 0 }

func (s *source) between(low, high int) int { return low + s.IntN(high-low+1) }

func (s *source) name(prefix string) string {
	s.names++
	return fmt.Sprint(prefix, s.names)
}

func (s *source) line(format string, args ...any) { fmt.Fprintf(s.body, format+"\n", args...) }

func (s *source) define(format string, args ...any) { fmt.Fprintf(&s.top, format+"\n", args...) }

func (s *source) bind(name string, t *datatype, isLocal bool) {
	last := len(s.scopes) - 1
	s.scopes[last] = append(s.scopes[last], variable{name, t, isLocal})
}

func (s *source) scoped(inner func()) {
	s.scopes = append(s.scopes, nil)
	inner()
	s.scopes = s.scopes[:len(s.scopes)-1]
}

// function returns the lines that inner writes, where only the globals are in scope.
func (s *source) function(inner func()) string {
	body, scopes := s.body, s.scopes
	s.body, s.scopes = &strings.Builder{}, [][]variable{scopes[0], nil}
	defer func() { s.body, s.scopes = body, scopes }()
	inner()
	return s.body.String()
}

// visible returns the variables that no other hides.
func (s *source) visible() []variable {
	var found []variable
	for _, v := range slices.Backward(slices.Concat(s.scopes...)) {
		if !hasName(found, v.name) {
			found = append(found, v)
		}
	}
	slices.Reverse(found)
	return found
}

func hasName(variables []variable, name string) bool {
	return slices.ContainsFunc(variables, func(v variable) bool { return v.name == name })
}

func (s *source) locals() []variable {
	return slices.DeleteFunc(s.visible(), func(v variable) bool { return !v.isLocal })
}

// operands returns the variables in scope and their parts, as far as they suit.
func (s *source) operands(suits func(*datatype) bool) []variable {
	var found []variable
	var visit func(variable)
	visit = func(v variable) {
		if suits(v.datatype) {
			found = append(found, v)
		}
		for _, part := range v.parts {
			visit(variable{name: within(part.name, v.name), datatype: part.datatype})
		}
	}
	for _, v := range s.visible() {
		visit(v)
	}
	return found
}

// operand returns a random one of a class. Each program has a global of every class.
func (s *source) operand(c class) variable {
	return pick(s, s.operands(func(t *datatype) bool { return t.class == c })...)
}

// use returns one of the expressions that a type in scope offers, or "" if none does.
func (s *source) use() string {
	candidates := s.operands(func(t *datatype) bool { return len(t.uses) > 0 })
	if len(candidates) == 0 {
		return ""
	}
	first := pick(s, candidates...)
	second := pick(s, s.operands(func(t *datatype) bool { return t.name == first.datatype.name })...)
	return strings.ReplaceAll(within(pick(s, first.uses...), first.name), "#", second.name)
}

// within puts an expression in place of a path's %.
func within(path, whole string) string {
	if strings.HasPrefix(whole, "*") && !strings.HasSuffix(path, "%") && !strings.Contains(path, "(%)") {
		whole = "(" + whole + ")"
	}
	return strings.ReplaceAll(path, "%", whole)
}

// storage returns one of the keywords that make a local static, or more often none.
func (s *source) storage(name string, keywords ...string) string {
	if !s.oneIn(5) {
		return ""
	}
	s.statics = append(s.statics, name)
	return pick(s, keywords...)
}

func (s *source) declare(count int) {
	for range count {
		name := s.name("v")
		if old := pick(s, s.visible()...).name; s.canShadow && s.oneIn(4) && isPlainName.MatchString(old) &&
			(s.canRedeclare || !hasName(s.scopes[len(s.scopes)-1], old)) {
			name = old
		}
		s.bind(name, s.dialect.local(name), true)
	}
}

// around prints variables before what inner writes. It prints the locals after it too, so that they are live in between.
func (s *source) around(variables []variable, frame int, inner func()) {
	first := len(s.probes)
	for _, v := range variables {
		s.line("before(%d); %s", len(s.probes), s.dialect.show(v))
		s.probes = append(s.probes, probe{v.name, frame, v.datatype == nil})
	}
	inner()
	for i, v := range variables {
		if v.isLocal {
			s.line("after(%d); %s", first+i, s.dialect.show(v))
		}
	}
}

// site writes a line to stop at, and returns its number.
func (s *source) site(returns string) int {
	number := len(s.sites)
	s.sites = append(s.sites, site{returns: returns})
	s.line("reach(%d);\nstay(); %s%[1]d", number, siteMark)
	return number
}

func (s *source) stop() {
	shown := slices.DeleteFunc(s.visible(), func(v variable) bool { return !v.isLocal && !s.oneIn(3) })
	for range expressionsAtStop {
		shown = append(shown, variable{name: s.dialect.expression()})
	}
	s.around(shown, 0, func() { s.site("") })
}

// block writes variables and stops. Some are declared after a stop, where they must not yet hide others.
func (s *source) block(depth int) {
	first := len(s.sites)
	s.declare(s.between(2, 4))
	s.stop()
	if depth > 0 {
		s.dialect.nest(func() { s.block(depth - 1) })
	}
	s.declare(1)
	scope := s.scopes[len(s.scopes)-1]
	for i := first; i < len(s.sites); i++ {
		s.sites[i].pending = append(s.sites[i].pending, scope[len(scope)-1].name)
	}
	if depth%2 == 1 {
		s.stop()
	}
}

// scenes returns the body of the function that runs everything.
func (s *source) scenes() string {
	return s.function(func() {
		s.declare(3)
		for range scenes {
			s.around(s.locals(), 1, func() { s.dialect.call(func() { s.block(2) }) })
		}
		for range results {
			s.dialect.result()
		}
	})
}

func (s *source) finish() program {
	s.text = s.top.String()
	return s.program
}
