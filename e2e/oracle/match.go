package oracle

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

type verdict int

const (
	right verdict = iota
	cannotTell
	wrong
	misdescribed // wrong in the compiler's debug information: gdb shows the same
	unseen       // cut before anything that could be checked
)

// A judgement is what became of one answer.
type judgement struct {
	verdict verdict
	reason  string   // why it cannot be told
	part    question // the first wrong part; it has no expression if none reaches it
	shown   string   // what stood in its place
}

var (
	reference = regexp.MustCompile(` \[ref \d+\]$`)
	// The program's values are all valid, so these are false statements, not admissions.
	falseClaim = regexp.MustCompile(`^<(corrupt|unreadable|cycle)|is out of range|has no key|division by zero|\S is (NULL|null|nullptr|nullopt|None|empty|expired)$`)
)

// judgeError judges a refusal to answer.
func judgeError(q question, message string) judgement {
	if falseClaim.MatchString(message) {
		return judgement{verdict: wrong, part: q, shown: message}
	}
	return judgement{verdict: cannotTell, reason: message}
}

// judge compares the whole text of an answer with what the program printed.
func judge(q question, text string) judgement {
	m := matcher{rest: reference.ReplaceAllString(text, "")}
	if q.want.text == "nullopt" && q.want.isWithin("holder") { // the empty content of an optional has its type, even on its own
		m.skipOptionalsType()
	}
	switch ok := m.value(q); {
	case !ok:
		return m.failure
	case m.rest != "":
		return judgement{verdict: wrong, part: q, shown: text}
	case m.doubt != "":
		return judgement{verdict: cannotTell, reason: m.doubt}
	case m.compared == 0:
		return judgement{verdict: unseen}
	default:
		return judgement{verdict: right}
	}
}

// A matcher reads a rendered value from left to right, led by the true one. A copy of it can try an alternative.
type matcher struct {
	rest     string
	compared int
	doubt    string
	failure  judgement
}

func (m *matcher) take(prefix string) (found bool) {
	m.rest, found = strings.CutPrefix(m.rest, prefix)
	return found
}

func (m *matcher) find(pattern *regexp.Regexp) []string {
	found := pattern.FindStringSubmatch(m.rest)
	if found != nil {
		m.rest = m.rest[len(found[0]):]
	}
	return found
}

// agrees counts one comparison.
func (m *matcher) agrees(ok bool) bool {
	m.compared++
	return ok
}

func (q question) child(i int) question {
	part := q.want.parts[i]
	if q.expression == "" || part.path == "" || strings.Contains(part.path, "#") {
		return question{want: part}
	}
	return question{within(part.path, q.expression), part}
}

func (m *matcher) value(q question) bool {
	start := m.rest
	if m.take("…") || m.admission() || m.byKind(q) {
		return true
	}
	if m.failure.verdict != wrong {
		m.failure = judgement{verdict: wrong, part: q, shown: start[:extent(start)]}
	}
	return false
}

// rawBits matches the bits that stand for a Zig packed struct whose fields are not known.
var rawBits = regexp.MustCompile(`^(0x[0-9a-f]+ )<packed`)

// admission passes a note that stands in place of a value.
func (m *matcher) admission() bool {
	if found := rawBits.FindStringSubmatch(m.rest); found != nil {
		m.take(found[1])
	}
	if !strings.HasPrefix(m.rest, "<") {
		return false
	}
	note := m.rest[:closing(m.rest)]
	if falseClaim.MatchString(note) {
		return false
	}
	m.doubt, m.rest = cmp.Or(m.doubt, note), m.rest[len(note):]
	if note == "<layout not recognised>" {
		m.rest = m.rest[extent(m.rest):]
	}
	return true
}

var (
	wordPattern  = regexp.MustCompile(`^\w+(::\w+)*`)
	floatPattern = regexp.MustCompile(`^-?(inf|nan|\d+\.\d+(e[-+]\d+)?|\d+e[-+]\d+)`)
)

func (m *matcher) byKind(q question) bool {
	switch want := q.want; want.kind {
	case "word":
		if want.text == "null" {
			m.skipOptionalsType()
		}
		return m.agrees(m.take(want.text))
	case "name": // an enumerator, which may lack its outer qualifiers
		found := m.find(wordPattern)
		return m.agrees(found != nil && strings.HasSuffix("::"+want.text, "::"+found[0]))
	case "int", "byte", "char":
		return m.agrees(m.integer(want))
	case "float":
		found := m.find(floatPattern)
		return m.agrees(found != nil && decodeFloat(want.bytes()).readsFrom(found[0]))
	case "complex":
		return m.complex(q)
	case "computed":
		if n := want.parts[0]; n.kind == "int" && n.integer().IsUint64() && n.integer().Uint64() < 2 && m.take(strconv.FormatBool(n.integer().Sign() > 0)) {
			return m.agrees(true)
		}
		return m.value(question{q.expression, want.parts[0]})
	case "text":
		return m.text(string(want.bytes()), want.length())
	case "struct", "variant":
		return m.record(q)
	case "tuple":
		return m.tuple(q)
	case "list", "chars", "open":
		return m.list(q)
	case "set", "map", "hashset", "hashmap":
		return m.collection(q)
	case "pointer", "string":
		return m.pointer(q)
	case "holder": // reads as its content, after that one's type if it is an optional too
		m.skipOptionalsType()
		if m.take("no error") { // Zig describes an error union whose payload has no bits as the error alone
			m.doubt = cmp.Or(m.doubt, "no error, and no payload")
			return true
		}
		return m.value(q.child(0))
	case "counted":
		return m.value(q.child(0)) && m.counts(want.text)
	case "dynamic":
		return m.dynamic(q)
	default:
		return false
	}
}

func (m *matcher) skipOptionalsType() {
	if optionalPattern.MatchString(m.rest) {
		m.rest = strings.TrimPrefix(m.rest[closing(m.rest):], " ")
	}
}

var optionalPattern = regexp.MustCompile(`^\((\?|\*|std::optional<)[^=]*\) `)

var integerPattern = regexp.MustCompile(`^(-?0x[0-9a-f]+|-?\d+)(?: \((0x[0-9a-f]+)\))?`)

func (m *matcher) integer(want *node) bool {
	number := want.integer()
	if found := characterLiteral.FindStringSubmatch(m.rest); found != nil && want.kind != "int" {
		m.take(found[0])
		return characterCode(found[1]) == number.Int64() || want.kind == "byte" && characterCode(found[1]) == number.Int64()+256
	}
	found := m.find(integerPattern)
	if found == nil || (&node{text: found[1]}).integer().Cmp(number) != 0 {
		return false
	}
	if found[2] == "" {
		return true
	}
	bits := (&node{text: found[2]}).integer()
	if number.Sign() < 0 { // its highest bit is the sign, in a bit field too
		bits.Sub(bits, power(bits.BitLen()).Num())
	}
	return bits.Cmp(number) == 0
}

// complex matches `1.0 - 2.0i`, or the parts of a std::complex.
func (m *matcher) complex(q question) bool {
	if m.take("{…}") {
		return true
	}
	if m.take("{real = ") {
		return m.value(q.child(0)) && (m.take(", …}") || m.take(", imag = ") && m.value(q.child(1)) && m.take("}"))
	}
	if !m.value(question{want: q.want.parts[0]}) {
		return false
	}
	if m.take(" - ") {
		m.rest = "-" + m.rest
	} else if !m.take(" + ") {
		return false
	}
	return m.value(question{want: q.want.parts[1]}) && m.take("i")
}

var lengthPattern = regexp.MustCompile(`^len (\d+)(\+?) `)

// length reads the length of a value that is cut.
func (m *matcher) length(want int) (isCut, ok bool) {
	found := m.find(lengthPattern)
	if found == nil {
		return false, true
	}
	length, _ := strconv.Atoi(found[1])
	return true, m.agrees(length == want || found[2] != "" && length < want)
}

// length returns a list's size, or a text's in code units, which is printed only if they are not bytes.
func (n *node) length() int {
	if n.kind != "text" {
		return len(n.parts)
	}
	if len(n.parts) > 0 {
		return int(n.parts[0].integer().Int64())
	}
	return len(n.bytes())
}

func (m *matcher) text(want string, length int) bool {
	isCut, ok := m.length(length)
	found := m.find(stringLiteral)
	if !ok || found == nil {
		return false
	}
	if isCut {
		return m.take("…") && strings.HasPrefix(want, unescape(found[1]))
	}
	return m.agrees(unescape(found[1]) == want)
}

var textStart = regexp.MustCompile(`^(len \d+\+? )?"`)

// bytesAsText matches parts that are bytes against a string, which in C ends at the first zero.
func (m *matcher) bytesAsText(want *node) bool {
	var data []byte
	for _, part := range want.parts {
		if part.kind != "byte" {
			return false
		}
		data = append(data, byte(part.integer().Int64()))
	}
	if end := slices.Index(data, 0); end >= 0 && want.kind != "list" {
		data = data[:end]
	}
	return m.text(string(data), len(data))
}

// items reads up to the closing bracket, and reports whether the items were cut.
func (m *matcher) items(closing string, item func() bool) (isCut, ok bool) {
	for first := true; !m.take(closing); first = false {
		if !first && !m.take(", ") {
			return false, false
		}
		if m.take("…" + closing) {
			return true, true
		}
		if !item() {
			return false, false
		}
	}
	return false, true
}

var memberPattern = regexp.MustCompile(`^([\w:<>]+|…) = `)

// record matches members by name, in any order. A variant must have its label, and a struct may.
func (m *matcher) record(q question) bool {
	want := q.want
	hasLabel := want.text != "" && m.take(want.text)
	switch {
	case hasLabel && len(want.parts) == 0 && !strings.HasPrefix(m.rest, " {"):
		return m.agrees(true)
	case hasLabel && !m.agrees(m.take(" ")), want.kind == "variant" && !hasLabel, !m.take("{"):
		return false
	}
	seen, admitsGap := map[int]bool{}, false
	isCut, ok := m.items("}", func() bool {
		found := m.find(memberPattern)
		if found != nil && found[1] == "…" {
			admitsGap = true
			return m.admission()
		}
		i := slices.IndexFunc(want.parts, func(part *node) bool { return found != nil && part.name == found[1] })
		if i < 0 || seen[i] {
			return false
		}
		seen[i] = true
		return m.value(q.child(i))
	})
	return ok && (isCut || admitsGap || m.agrees(len(seen) == len(want.parts)))
}

func (m *matcher) tuple(q question) bool {
	if q.want.text != "" && !m.agrees(m.take(q.want.text)) || !m.take("(") {
		return false
	}
	next := 0
	isCut, ok := m.items(")", func() bool {
		next++
		return next <= len(q.want.parts) && m.value(q.child(next-1))
	})
	return ok && (isCut || m.agrees(next == len(q.want.parts)))
}

var repeatsPattern = regexp.MustCompile(`^ <repeats (\d+)\+?>`)

func (m *matcher) list(q question) bool {
	want := q.want
	switch {
	case textStart.MatchString(m.rest):
		return m.bytesAsText(want)
	case want.kind == "open" && strings.HasPrefix(m.rest, "0x"):
		return m.agrees(m.take(want.text))
	}
	hasLength, ok := m.length(len(want.parts))
	if !ok || !m.take("[") {
		return false
	}
	next := 0
	isCut, ok := m.items("]", func() bool {
		start := m.rest
		if next++; next > len(want.parts) || !m.value(q.child(next-1)) {
			return false
		}
		item, count := start[:len(start)-len(m.rest)], 1
		if found := m.find(repeatsPattern); found != nil {
			count, _ = strconv.Atoi(found[1])
		}
		for range count - 1 {
			m.rest = item + m.rest
			if next++; next > len(want.parts) || !m.value(q.child(next-1)) {
				return false
			}
		}
		return true
	})
	return ok && isCut == hasLength && (isCut || m.agrees(next == len(want.parts)))
}

// collection matches a set or a map. A hashed one may be in any order, but no entry may come twice.
func (m *matcher) collection(q question) bool {
	stride := 1
	if strings.HasSuffix(q.want.kind, "map") {
		stride = 2
	}
	var left []int
	for i := 0; i < len(q.want.parts); i += stride {
		left = append(left, i)
	}
	hasLength, ok := m.length(len(left))
	if !ok || !m.take("{") {
		return false
	}
	isCut, ok := m.items("}", func() bool {
		for at, i := range left {
			trial := *m
			if trial.value(q.child(i)) && (stride == 1 || trial.take(": ") && trial.value(q.child(i+1))) && extent(trial.rest) == 0 {
				*m, left = trial, slices.Delete(left, at, at+1)
				return true
			}
			if !strings.HasPrefix(q.want.kind, "hash") {
				m.failure = trial.failure
				break
			}
		}
		return false
	})
	return ok && isCut == hasLength && (isCut || m.agrees(len(left) == 0))
}

var (
	addressPattern = regexp.MustCompile(`^0x[0-9a-f]+`)
	// What may follow a pointer, and is not its target.
	afterPointer = regexp.MustCompile(`^($|[^ ]| <(strong|repeats)\b)`)
)

func (m *matcher) pointer(q question) bool {
	want := q.want
	if want.start != nil {
		want, q.want = want.start, want.start
	}
	if m.take("<cycle>") {
		return want.isOnCycle
	}
	if want.kind == "string" && textStart.MatchString(m.rest) {
		return m.bytesAsText(want)
	}
	if len(want.parts) > 0 && want.parts[0].kind == "char" && textStart.MatchString(m.rest) { // nothing tells one character from a string
		m.doubt, m.rest = cmp.Or(m.doubt, "a pointer to one character"), m.rest[extent(m.rest):]
		return true
	}
	if strings.HasPrefix(m.rest, "&{") { // a stop report gives the fields without their address
		return m.take("&") && len(want.parts) > 0 && m.value(q.child(0))
	}
	if found := m.find(addressPattern); !m.agrees(found != nil && found[0] == want.text) {
		return false
	}
	if afterPointer.MatchString(m.rest) {
		return true
	}
	if m.take(" <cycle>") {
		return want.isOnCycle
	}
	return len(want.parts) > 0 && (m.take(" -> ") || m.take(" ")) && m.value(q.child(0))
}

// counts matches a shared pointer's counts, given as "strong,weak". An only owner shows none.
func (m *matcher) counts(want string) bool {
	strong, weak, _ := strings.Cut(want, ",")
	if weak != "0" {
		return m.take(fmt.Sprintf(" <strong=%s, weak=%s>", strong, weak))
	}
	return strong == "1" || m.take(fmt.Sprintf(" <strong=%s>", strong))
}

var labelPattern = regexp.MustCompile(`^([\w:]+) \{`)

// dynamic matches a value that must come with the name of its real type: `Derived {…}` or `(int) 5`.
func (m *matcher) dynamic(q question) bool {
	name, content := q.want.text, q.child(0)
	if strings.HasPrefix(m.rest, "(") {
		if end := closing(m.rest); strings.HasPrefix(m.rest[end:], " ") && sameType(m.rest[1:end-1], name) {
			m.rest = m.rest[end+1:]
			return m.agrees(true) && m.value(content)
		}
	}
	if found := labelPattern.FindStringSubmatch(m.rest); found != nil && sameType(found[1], name) {
		m.take(found[1] + " ")
		return m.agrees(true) && m.value(content)
	}
	// A Rust enum or tuple struct has its name in its own text.
	if !strings.HasPrefix(m.rest, qualifier.ReplaceAllString(name, "")) {
		m.doubt = cmp.Or(m.doubt, "the real type is not named")
	}
	return m.value(content)
}
