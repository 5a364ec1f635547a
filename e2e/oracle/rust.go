package oracle

import (
	"fmt"
	"strings"
)

type rustGenerator struct{ *source }

func generateRust(seed uint64) program {
	g := rustGenerator{newSource(seed, "rust.rs")}
	g.dialect, g.canRedeclare = g, true
	// A static cannot be shadowed, so these have names that are never reused.
	g.global("WHOLE", g.integer(), fmt.Sprint(g.IntN(128)))
	g.global("REAL", g.float(), fmt.Sprintf("%.3f", g.NormFloat64()))
	g.global("FLAG", rustBool, fmt.Sprint(g.oneIn(2)))
	g.global("PAIR", &datatype{name: "(Option<u16>, &str)"}, fmt.Sprintf(`(Some(%d), "tea")`, g.IntN(60000)))
	g.define("fn main() {\nbegin();\nstd::hint::black_box((&WHOLE, &REAL, &FLAG, &PAIR));\n%sflush();\n}", g.scenes())
	return g.finish()
}

func (g rustGenerator) global(name string, t *datatype, value string) {
	g.define("static %s: %s = %s;", name, t.name, value)
	g.bind(name, t, false)
}

var rustBool = &datatype{name: "bool", class: boolean, isKey: true}

func (g rustGenerator) integer() *datatype {
	t := &datatype{class: integer, isKey: true, bits: pick(g.source, 8, 16, 32, 32, 64, 64, 128), signed: g.oneIn(2)}
	t.name = fmt.Sprint(map[bool]string{true: "i", false: "u"}[t.signed], t.bits)
	if t.bits == 64 && g.oneIn(3) {
		t.name = t.name[:1] + "size"
	}
	return t
}

func (g rustGenerator) float() *datatype {
	return &datatype{name: pick(g.source, "f32", "f64"), class: floating}
}

func (g rustGenerator) simple() *datatype {
	switch g.IntN(14) {
	case 0:
		return rustBool
	case 1:
		return &datatype{name: "char", isKey: true, uses: []string{"% == 'a'", "% as u32", "% < #"}}
	case 2, 3:
		return &datatype{name: pick(g.source, "String", "&'static str"), isKey: true, uses: []string{`% == "tea"`, "% == #", "%.is_empty()", "%.len() + 1"}}
	case 4:
		return &datatype{name: pick(g.source, "Box<str>", "Rc<str>", "()", "NonZero<"+g.integer().name+">")}
	case 5:
		return g.plainEnum()
	case 6, 7, 8:
		return g.float()
	default:
		return g.integer()
	}
}

func (g rustGenerator) key() *datatype {
	if g.oneIn(5) {
		return &datatype{name: fmt.Sprintf("(%s, %s)", g.integer().name, g.key().name)}
	}
	for {
		if t := g.simple(); t.isKey {
			return t
		}
	}
}

func (g rustGenerator) anyType(depth int) *datatype {
	if depth == 0 {
		return g.simple()
	}
	inner := func() *datatype { return g.anyType(g.IntN(depth)) }
	wrap := func(formats ...string) *datatype {
		return &datatype{name: fmt.Sprintf(pick(g.source, formats...), inner().name)}
	}
	switch g.IntN(15) {
	case 0, 1:
		return wrap("Vec<%s>", "Vec<%s>", "VecDeque<%s>", "LinkedList<%s>", "&'static [%s]", "Box<[%s]>", "Arc<[%s]>", "[%s; 3]", "[%s; 0]")
	case 2:
		return instance(pick(g.source, "HashMap", "BTreeMap"), g.key(), inner())
	case 3:
		return instance(pick(g.source, "HashSet", "BTreeSet"), g.key())
	case 4, 5:
		t := wrap("Option<%s>", "Option<%s>", "Option<Option<%s>>", "Option<Box<%s>>")
		t.uses = []string{"%.is_none()"}
		return t
	case 6:
		return instance("Result", inner(), inner())
	case 7:
		return g.tuple(inner)
	case 8, 9:
		return wrap("Box<%s>", "&'static %s", "Rc<%s>", "Arc<%s>", "*const %s", "Cell<%s>", "Rc<RefCell<%s>>", "Arc<Mutex<%s>>")
	case 10:
		return g.traitObject(inner)
	case 11, 12:
		return g.enum(inner)
	default:
		return g.record(inner)
	}
}

func (g rustGenerator) tuple(inner func() *datatype) *datatype {
	var names []string
	t := &datatype{}
	for i := range g.between(2, 3) {
		item := inner()
		names, t.parts = append(names, item.name), append(t.parts, variable{name: fmt.Sprint("%.", i), datatype: item})
	}
	t.name = "(" + strings.Join(names, ", ") + ")"
	return t
}

// rustFields is the text of a struct's or a variant's fields, which follows its name.
type rustFields struct {
	declaration, construction, pattern, printer string
	parts                                       []variable
}

// fields makes named or numbered fields. The printer begins with `label`, which a struct with named fields does not show.
func (g rustGenerator) fields(label string, count int, member func() *datatype) rustFields {
	if count == 0 {
		return rustFields{printer: fmt.Sprintf(`word("word:%s");`, label)}
	}
	var f rustFields
	isTuple := g.oneIn(2)
	for i := range count {
		name, t := g.name("m"), member()
		prefix, path := name+": ", "."+name
		if isTuple {
			prefix, path = "", fmt.Sprint(".", i)
		}
		f.declaration += prefix + t.name + ", "
		f.construction += prefix + "make(), "
		f.pattern += name + ", "
		f.printer += fmt.Sprintf(`part("%s", %s); `, path, name)
		f.parts = append(f.parts, variable{name: "%" + path, datatype: t})
	}
	brackets, kind := "{ %s}", "struct"
	if isTuple {
		brackets, kind = "(%s)", "tuple"
	} else if strings.Contains(label, "::") {
		kind = "variant"
	}
	f.declaration, f.construction, f.pattern = fmt.Sprintf(brackets, f.declaration), fmt.Sprintf(brackets, f.construction), fmt.Sprintf(brackets, f.pattern)
	f.printer = fmt.Sprintf(`word("%s:%s("); %sword(")");`, kind, label, f.printer)
	return f
}

func (g rustGenerator) implement(name, construction, arms string) {
	g.define("impl Make for %s { fn make() -> Self { %s } }\nimpl Show for %[1]s { fn show(&self) { match self { %[3]s } } }", name, construction, arms)
}

func (g rustGenerator) record(member func() *datatype) *datatype {
	name, representation, subject := g.name("S"), pick(g.source, "", "", "", "#[repr(C)] ", "#[repr(align(32))] "), ""
	if g.oneIn(8) {
		representation, member = "#[derive(Clone, Copy)] #[repr(C, packed)] ", func() *datatype { return pick(g.source, g.integer, g.float)() }
		subject = "*"
	}
	f := g.fields(name, pick(g.source, 0, 1, 1, 2, 2, 2, 3, 3, 4, 5), member)
	end := ";"
	if strings.HasPrefix(f.declaration, "{") {
		end = ""
	}
	g.define("%sstruct %s%s%s", representation, name, f.declaration, end)
	if subject != "" { // a packed field cannot be borrowed, so it is copied
		g.implement(name, name+f.construction, fmt.Sprintf("&%s%s => { %s }", name, f.pattern, strings.ReplaceAll(f.printer, `", m`, `", &m`)))
		return &datatype{name: name, parts: f.parts}
	}
	g.implement(name, name+f.construction, fmt.Sprintf("%s%s => { %s }", name, f.pattern, f.printer))
	return &datatype{name: name, parts: f.parts}
}

// variants defines an enum. Each of its tags is a discriminant with its equals sign, or empty.
func (g rustGenerator) variants(attributes string, tags []string, fields func(label string) rustFields) string {
	name := g.name("E")
	var declarations, constructions, arms string
	for i, tag := range tags {
		variant := fmt.Sprint("V", i)
		label := name + "::" + variant
		f := fields(label)
		declarations += variant + f.declaration + tag + ", "
		constructions += fmt.Sprintf("%d => %s%s, ", i, label, f.construction)
		arms += fmt.Sprintf("%s%s => { %s } ", label, f.pattern, f.printer)
	}
	g.define("%senum %s { %s}", attributes, name, declarations)
	g.implement(name, fmt.Sprintf("match below(%d) { %s_ => unreachable!() }", len(tags), constructions), arms)
	return name
}

// tags returns a representation, and discriminants that reach its limits.
func (g rustGenerator) tags() (string, []string) {
	tags := make([]string, g.between(1, 5))
	if !g.oneIn(3) {
		return "", tags
	}
	base := g.integer().name
	if len(tags) > 2 && g.oneIn(2) {
		tags[0], tags[1], tags[len(tags)-1] = " = "+base+"::MIN", " = 100", " = "+base+"::MAX"
	}
	return "#[repr(" + base + ")] ", tags
}

func (g rustGenerator) plainEnum() *datatype {
	representation, tags := g.tags()
	name := g.variants("#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)] "+representation, tags,
		func(label string) rustFields { return g.fields(label, 0, nil) })
	return &datatype{name: name, isKey: true, uses: []string{"% == " + name + "::V0", "% != #", "% as i128"}}
}

// enum often has data in one variant only, so that the tag goes into a niche.
func (g rustGenerator) enum(member func() *datatype) *datatype {
	representation, tags := g.tags()
	if representation == "" && g.oneIn(8) {
		representation = "#[repr(C)] "
	}
	full, isSparse, index := g.IntN(len(tags)), g.oneIn(2), -1
	return &datatype{name: g.variants(representation, tags, func(label string) rustFields {
		if index++; index == full {
			return g.fields(label, g.between(1, 3), member)
		} else if isSparse {
			return g.fields(label, 0, nil)
		}
		return g.fields(label, g.IntN(3), member)
	})}
}

func (g rustGenerator) traitObject(member func() *datatype) *datatype {
	trait, first, second := g.name("T"), g.record(member), pick(g.source, g.integer, g.float, g.plainEnum)()
	pointer := pick(g.source, "Box", "Rc", "Arc", "&'static")
	name, concrete := fmt.Sprintf("%s<dyn %s>", pointer, trait), pointer+"<%s>"
	if pointer == "&'static" {
		name, concrete = "&'static dyn "+trait, "&'static %s"
	}
	g.define("trait %s { fn real(&self) -> &dyn Show; }", trait)
	for _, t := range []*datatype{first, second} {
		g.define("impl %s for %s { fn real(&self) -> &dyn Show { self } }", trait, t.name)
	}
	g.define("impl Show for dyn %s { fn show(&self) { show_dynamic(self.real()) } }", trait)
	g.define("impl Make for %s { fn make() -> Self { if below(3) > 0 { make::<%s>() } else { make::<%s>() } } }",
		name, fmt.Sprintf(concrete, first.name), fmt.Sprintf(concrete, second.name))
	return &datatype{name: name}
}

func (g rustGenerator) local(name string) *datatype {
	t := g.anyType(g.IntN(4))
	if t.class == integer && g.oneIn(3) {
		g.line("let %s: %s = %d;", name, t.name, g.IntN(128))
	} else {
		g.line("let %s: %s = make();", name, t.name)
	}
	return t
}

// show copies a computed value, which may be a field of a packed struct.
func (g rustGenerator) show(v variable) string {
	if v.datatype == nil {
		return "Show::show(&{ " + v.name + " });"
	}
	return "Show::show(&" + v.name + ");"
}

func (g rustGenerator) expression() string {
	if use := g.use(); use != "" && g.oneIn(3) {
		return use
	}
	a, x := g.operand(integer), g.operand(floating)
	b := pick(g.source, g.operands(func(t *datatype) bool { return t.name == a.datatype.name })...)
	narrow := func() string {
		return fmt.Sprintf("%s as %s as i64", g.operand(integer).name, pick(g.source, "i8", "u8", "i16", "u16"))
	}
	sign := func() string { return pick(g.source, "+", "-", "*") }
	switch g.IntN(8) {
	case 0:
		return fmt.Sprintf("%s %s %s%s %s %d", a.name, pick(g.source, "&", "|", "^"), pick(g.source, "", "!"), b.name, pick(g.source, ">>", "/", "%", "<<"), g.between(1, 7))
	case 1:
		return fmt.Sprintf("%s as %s", pick(g.source, a.name, x.name), pick(g.source, g.integer, g.float)().name)
	case 2:
		return fmt.Sprintf("%s %s %s as %s / 3.0", x.name, sign(), g.operand(floating).name, x.datatype.name)
	case 3:
		return fmt.Sprintf("%s & 7 %s %s %s !%s", a.name, pick(g.source, "==", "<", ">=", "!="), b.name, pick(g.source, "&&", "||"), g.operand(boolean).name)
	case 4:
		return fmt.Sprintf("%s %s 0.5", x.name, pick(g.source, "<", ">=", "==", "*"))
	default:
		return fmt.Sprintf("%s %s %s %s %s %s %d", narrow(), sign(), narrow(), sign(), narrow(), pick(g.source, "/", "%"), g.between(2, 9))
	}
}

func (g rustGenerator) nest(inner func()) {
	g.scoped(func() {
		name, t, end := g.name("v"), g.anyType(1), "}"
		switch g.IntN(5) {
		case 0:
			g.line("for %s in make::<[%s; 2]>() {", name, t.name)
		case 1:
			g.line("if let Some(%s) = Some(make::<%s>()) {", name, t.name)
		case 2:
			g.line("match (below(9), make::<%s>()) { (10, _) => {} (_, %s) => {", t.name, name)
			end = "} }"
		case 3:
			g.line("(|%s: %s| {", name, t.name)
			end = "})(make());"
		default:
			g.line("{ let %s: %s = make();", name, t.name)
		}
		g.bind(name, t, true)
		inner()
		g.line("%s", end)
	})
}

func (g rustGenerator) call(inner func()) {
	name := g.name("scene")
	var parameters []string
	body := g.function(func() {
		for range g.between(1, 3) {
			parameter, t := g.name("v"), pick(g.source, g.small, func() *datatype { return g.anyType(2) })()
			parameters = append(parameters, parameter+": "+t.name)
			g.bind(parameter, t, true)
		}
		inner()
	})
	g.define("mod %s { use super::*;\n%spub(super) fn run(%s) {\n%s} }", name, pick(g.source, "", "#[inline(never)] "), strings.Join(parameters, ", "), body)
	g.line("%s::run(%s);", name, strings.Repeat("make(), ", len(parameters)))
}

// small returns a type of about the size that fits in registers.
func (g rustGenerator) small() *datatype {
	switch g.IntN(7) {
	case 0:
		return g.tuple(g.simple)
	case 1:
		return instance("Option", g.simple())
	case 2:
		return instance("Result", g.simple(), g.simple())
	case 3:
		return g.enum(g.simple)
	case 4:
		return &datatype{name: fmt.Sprintf("[%s; %d]", g.simple().name, g.between(1, 4))}
	default:
		return g.record(g.simple)
	}
}

func (g rustGenerator) result() {
	t, name, site := pick(g.source, g.small, g.small, g.simple, func() *datatype { return g.anyType(2) })(), g.name("give"), 0
	body := g.function(func() { site = g.site(t.name) })
	g.define("#[inline(never)] %sfn %s() -> %s {\n%smake()\n}", pick(g.source, "", "", "#[no_mangle] pub ", `extern "C" `), name, t.name, body)
	g.define("#[inline(never)] fn take_%s() {\nlet got = %[1]s();\nreturned(%d); Show::show(&got);\n}", name, site)
	g.line("take_%s();", name)
}
