package oracle

import (
	"fmt"
	"slices"
	"strings"
)

type cGenerator struct{ *source }

func generateC(seed uint64) program {
	g := cGenerator{newSource(seed, "common.h", "c.h")}
	g.dialect = g
	var fills []string
	for i := range globals + 3 {
		t, name := g.anyType(2), g.name("g")
		if i < 3 {
			t = []*datatype{g.integer(), g.float(), g.boolean()}[i]
			name = []string{"whole", "real", "flag"}[i]
		}
		g.define("%s%s %s;", pick(g.source, "", "static ", "_Thread_local ", "static _Thread_local "), t.name, name)
		g.bind(name, t, false)
		fills = append(fills, t.fill(name))
	}
	g.define("int main(int argc, char **argv) {\nbegin(argv);\n%s\n%sreturn 0;\n}", strings.Join(fills, "\n"), g.scenes())
	return g.finish()
}

// cType makes a type from two templates, in which @ stands for the value.
func cType(name, fill, show string) *datatype {
	return &datatype{
		name: name,
		fill: func(place string) string { return strings.ReplaceAll(fill, "@", place) },
		show: func(value string) string { return strings.ReplaceAll(show, "@", value) },
	}
}

var cIntegers = []datatype{
	{name: "char", bits: 8}, {name: "signed char", bits: 8}, {name: "unsigned char", bits: 8},
	{name: "short", bits: 16}, {name: "unsigned short", bits: 16}, {name: "int", bits: 32}, {name: "unsigned", bits: 32},
	{name: "long", bits: 64}, {name: "unsigned long", bits: 64}, {name: "long long", bits: 64}, {name: "unsigned long long", bits: 64},
	{name: "__int128", bits: 128}, {name: "unsigned __int128", bits: 128},
	{name: "int8_t", bits: 8}, {name: "uint8_t", bits: 8}, {name: "uint16_t", bits: 16}, {name: "int32_t", bits: 32},
	{name: "uint64_t", bits: 64}, {name: "size_t", bits: 64}, {name: "uintptr_t", bits: 64},
}

func (g cGenerator) integer() *datatype {
	base := pick(g.source, cIntegers...)
	t := cType(base.name, fmt.Sprintf("@ = random_integer(%d);", base.bits), "put_number(@);")
	t.class, t.bits = integer, base.bits
	return t
}

func (g cGenerator) float() *datatype {
	name := pick(g.source, "float", "float", "float", "double", "double", "double", "long double", "__float128")
	t := cType(name, "@ = random_float();", "put_number(@);")
	if name == "__float128" {
		t = cType(name, "@ = (__float128)random_float() / 7;", "put_number(@);")
	}
	t.class = floating
	return t
}

func (g cGenerator) boolean() *datatype {
	t := cType("bool", "@ = below(2);", "put_bool(@);")
	t.class = boolean
	return t
}

func (g cGenerator) scalar() *datatype {
	switch g.IntN(14) {
	case 0:
		return g.boolean()
	case 1:
		return g.enum()
	case 2:
		return cType("_Complex "+pick(g.source, "float", "double", "long double"), "__real__ @ = random_float(); __imag__ @ = random_float();",
			`put("complex("); put_number(__real__ @); put_number(__imag__ @); put(")");`)
	case 3:
		return cType("__typeof__(const char *)", "@ = below(6) ? random_text() : NULL;", `if (@) put_bytes("text", @, strlen(@)); else put("word:NULL");`)
	case 4:
		if g.oneIn(2) {
			return cType("__typeof__(int (*)(int))", "@ = below(2) ? twice : negated;", `put("word:%s", @ == twice ? "twice" : "negated");`)
		}
		return cType("__typeof__(void *)", "@ = malloc(1);", `put("pointer:%p", @);`)
	case 5, 6, 7, 8:
		return g.float()
	default:
		return g.integer()
	}
}

func (g cGenerator) anyType(depth int) *datatype {
	if depth == 0 {
		return g.scalar()
	}
	inner := func() *datatype { return g.anyType(g.IntN(depth)) }
	switch g.IntN(12) {
	case 0, 1:
		return g.array(inner(), g.length(depth))
	case 2:
		return g.pointer(inner())
	case 3:
		return g.union()
	case 4:
		return pick(g.source, g.flexible, g.list)(inner())
	case 5:
		alias := *inner()
		name := g.name("alias")
		g.define("typedef %s %s;", alias.name, name)
		alias.name = name
		return &alias
	case 6:
		size := g.between(1, 24)
		t := cType(fmt.Sprintf("__typeof__(char[%d])", size), fmt.Sprintf("strncpy(@, random_text(), %d);", size),
			fmt.Sprintf(`put_bytes("text", @, strnlen(@, %d));`, size))
		t.isArray = true
		return t
	default:
		return g.record(g.between(1, 6), inner)
	}
}

func (g cGenerator) length(depth int) string {
	if depth == 1 && g.oneIn(4) {
		return fmt.Sprint(g.between(9, 70))
	}
	return fmt.Sprint(g.between(1, 4))
}

// items returns a statement that fills an array, at times with a run of equal items, and one that prints it.
func (g cGenerator) items(element *datatype, array, length string) (fill, show string) {
	i := g.name("i")
	loop, item := fmt.Sprintf("for (int %s = 0; %[1]s < %s; %[1]s++)", i, length), array+"["+i+"]"
	fill = fmt.Sprintf("%s { %s }", loop, element.fill(item))
	if g.oneIn(3) {
		fill = fmt.Sprintf("%s { if (%s %% 16 > 1) memcpy(&%s, &%s[%[2]s - 1], sizeof %[3]s); else { %[5]s } }", loop, i, item, array, element.fill(item))
	}
	return fill, fmt.Sprintf(`%s { put("=%%%%[%%d]", %s); %s }`, loop, i, element.show(item))
}

func (g cGenerator) array(element *datatype, length string) *datatype {
	fill, show := g.items(element, "@", length)
	kind := "list"
	if element.bits == 8 {
		kind = "chars"
	}
	t := cType(fmt.Sprintf("__typeof__(%s[%s])", element.name, length), fill,
		fmt.Sprintf(`put("%s("); %s put("?sizeof(%%%%)"); put_signed(sizeof(@)); put(")");`, kind, show))
	t.isArray, t.parts = true, []variable{{name: "%[0]", datatype: element}}
	return t
}

func (g cGenerator) pointer(target *datatype) *datatype {
	kind := "pointer"
	if target.bits == 8 {
		kind = "string"
	}
	// The second element ends a string.
	return cType("__typeof__("+target.name+" *)", "@ = below(6) ? calloc(2, sizeof *@) : NULL; if (@) { "+target.fill("(*@)")+" }",
		fmt.Sprintf(`if (@) { put("%s:%%p(", (void *)@); put("=*%%%%"); %s put(")"); } else put("word:NULL");`, kind, target.show("(*@)")))
}

// cEnumerators returns the names of an enum's constants, its body, and the cases of a switch that prints them.
func cEnumerators(s *source, qualifier string, values []string) (names []string, body, cases string) {
	for _, value := range values {
		name := s.name("K")
		names = append(names, qualifier+name)
		body += fmt.Sprintf("%s = %s, ", name, value)
		cases += fmt.Sprintf(`case %s%s: put("name:%[1]s%[2]s"); break; `, qualifier, name)
	}
	return names, body, cases
}

func (g cGenerator) enum() *datatype {
	name := g.name("E")
	values := pick(g.source, []string{"0", "1", "2", "3"}, []string{"-1", "5", "100"}, []string{"-2147483647 - 1", "2147483647"},
		[]string{"3", "200", "0xffffffff"}, []string{"-7", "0x100000003"}, []string{"7", "255"})
	names, body, cases := cEnumerators(g.source, "", values)
	g.define("enum %s%s { %s};", pick(g.source, "", "", "__attribute__((packed)) "), name, body)
	g.define("static void show_%s(enum %[1]s e) { switch (e) { %sdefault: put_signed(e); } }", name, cases)
	t := cType("enum "+name, fmt.Sprintf("@ = (enum %s[]){%s, 42}[below(%d)];", name, strings.Join(names, ", "), len(names)+1), "show_"+name+"(@);")
	t.uses = []string{"% == " + names[0], "% != #", "(long)%"}
	return t
}

// cMembers collects the text of a struct's members, in which the value is called `it`.
type cMembers struct {
	declarations, fills, shows string
	parts                      []variable
}

func (m *cMembers) add(name string, t *datatype, suffix string) {
	m.declarations += fmt.Sprintf("%s %s%s; ", t.name, name, suffix)
	m.fills += t.fill("it."+name) + " "
	m.shows += fmt.Sprintf(`put(".%s"); %s `, name, t.show("it."+name))
	m.parts = append(m.parts, variable{name: "%." + name, datatype: t})
}

func (g cGenerator) bitField(m *cMembers) {
	base := pick(g.source, cIntegers[1:11]...)
	bits := g.between(1, base.bits)
	t := cType(base.name, fmt.Sprintf("@ = random_integer(%d);", bits), fmt.Sprintf("put_number((%s)@);", base.name))
	// GCC and Clang promote a wider one differently.
	if bits <= 32 && base.bits <= 32 {
		t.class = integer
	}
	if g.oneIn(6) {
		t, bits = g.boolean(), 1
	}
	m.add(g.name("b"), t, fmt.Sprint(" : ", bits))
	if g.oneIn(6) {
		m.declarations += fmt.Sprintf("int : %d; ", g.IntN(5))
	}
}

func (g cGenerator) record(count int, member func() *datatype) *datatype {
	var m cMembers
	hasBits := g.oneIn(4)
	for range count {
		switch {
		case hasBits && !g.oneIn(3):
			g.bitField(&m)
		case g.oneIn(10):
			m.declarations += "struct { "
			m.add(g.name("m"), member(), "")
			m.declarations += "}; "
		default:
			m.add(g.name("m"), member(), "")
		}
	}
	return g.aggregate("struct", pick(g.source, "", "", "", "", "", "__attribute__((packed)) ", "__attribute__((aligned(16))) "), m)
}

// union has only members for which any bytes are a value, so that all can be printed.
func (g cGenerator) union() *datatype {
	var m cMembers
	for range g.between(1, 3) {
		t := pick(g.source, g.integer(), cType(pick(g.source, "float", "double"), "", "put_number(@);"))
		if g.oneIn(3) {
			t = g.array(t, fmt.Sprint(g.between(1, 3)))
		}
		m.add(g.name("u"), t, "")
	}
	m.fills = "random_bytes(&it, sizeof it);"
	return g.aggregate("union", "", m)
}

func (g cGenerator) aggregate(keyword, attribute string, m cMembers) *datatype {
	tag := g.name("S")
	name := keyword + " " + tag
	g.define("%s %s%s { %s};", keyword, attribute, tag, m.declarations)
	g.define("static %s make_%s(void) { %[1]s it; %[3]s return it; }", name, tag, m.fills)
	g.define(`static void show_%s(%s it) { put("struct("); %sput("?sizeof(%%%%)"); put_signed(sizeof it); put(")"); }`, tag, name, m.shows)
	t := cType(name, "@ = make_"+tag+"();", "show_"+tag+"(@);")
	t.parts = m.parts
	return t
}

// flexible returns a pointer to a struct that ends in an array of no declared length.
func (g cGenerator) flexible(element *datatype) *datatype {
	name := "struct " + g.name("F")
	g.define("%s { int count; %s items[%s]; };", name, element.name, pick(g.source, "", "", "0"))
	fill, show := g.items(element, "@->items", "3")
	return cType("__typeof__("+name+" *)", "@ = calloc(1, sizeof *@ + 4 * sizeof @->items[0]); @->count = 3; "+fill,
		`put("pointer:%p(", (void *)@); put("=*%%\tstruct(\t.count"); put_signed(@->count); put(".items\topen:%p(", (void *)@->items); `+show+` put(")\t)\t)");`)
}

// list returns a pointer to linked nodes, of which the last may lead back to the first.
func (g cGenerator) list(element *datatype) *datatype {
	tag := g.name("N")
	g.define("struct %s { %s item; struct %[1]s *next; };", tag, element.name)
	g.define(`static struct %s *make_%[1]s(void) { int count = 1 + below(3); struct %[1]s *all = calloc(count, sizeof *all); `+
		`for (int n = 0; n < count; n++) { %s all[n].next = n + 1 < count ? &all[n + 1] : below(2) ? all : NULL; } return all; }`, tag, element.fill("all[n].item"))
	g.define(`static void show_%s(struct %[1]s *node, void *first) { if (!node) { put("word:NULL"); return; } `+
		`if (node == first) { put("back:%%p", first); return; } put("pointer:%%p(", (void *)node); put("=*%%%%\tstruct(\t.item"); %s `+
		`put(".next"); show_%[1]s(node->next, first ? first : node); put(")\t)"); }`, tag, element.show("node->item"))
	return cType("__typeof__(struct "+tag+" *)", "@ = make_"+tag+"();", "show_"+tag+"(@, NULL);")
}

func (g cGenerator) local(name string) *datatype {
	t := g.anyType(g.IntN(4))
	switch {
	case t.class == integer && g.oneIn(3):
		g.line("const %s %s = %d;", t.name, name, g.Int64()>>g.IntN(64)*pick(g.source, int64(1), -1))
	case g.oneIn(8):
		length := g.name("n")
		g.line("int %s = 1 + below(5);", length)
		element, size := t, length
		t = g.array(element, length)
		if g.oneIn(3) {
			t = g.array(t, "2")
			size = "2][" + length
		}
		g.line("%s %s[%s]; %s", element.name, name, size, t.fill(name))
	default:
		g.line("%s%s %s; %s", g.storage(name, "static ", "static _Thread_local "), t.name, name, t.fill(name))
	}
	return t
}

func (g cGenerator) show(v variable) string {
	if v.datatype == nil {
		return "put_computed(" + v.name + ");"
	}
	return v.show(v.name)
}

func (g cGenerator) expression() string {
	if use := g.use(); use != "" && g.oneIn(8) {
		return use
	}
	return cExpression(g.source)
}

func (g cGenerator) nest(inner func()) {
	g.scoped(func() {
		if g.oneIn(2) {
			name := g.name("v")
			g.line("for (int %s = 0; %[1]s < 2; %[1]s++) {", name)
			counter := cType("int", "", "put_signed(@);")
			counter.class = integer
			g.bind(name, counter, true)
		} else {
			g.line(pick(g.source, "{", "if (stays >= 0) {", "switch (stays) { default: ;"))
		}
		inner()
		g.line("}")
	})
}

func (g cGenerator) passable() *datatype {
	for {
		if t := pick(g.source, g.small, g.small, func() *datatype { return g.anyType(g.IntN(3)) })(); !t.isArray {
			return t
		}
	}
}

// small returns a struct of about the size that fits in registers.
func (g cGenerator) small() *datatype {
	return g.record(g.between(1, 3), func() *datatype {
		t := pick(g.source, g.integer, g.float, g.scalar)()
		switch g.IntN(8) {
		case 0:
			return g.array(t, fmt.Sprint(g.between(1, 3)))
		case 1:
			return pick(g.source, g.union, g.small)()
		default:
			return t
		}
	})
}

func (g cGenerator) call(inner func()) {
	name := g.name("scene")
	var parameters, arguments []string
	var bound []variable
	g.line("{")
	for range g.between(1, 4) {
		t, argument, parameter := g.passable(), g.name("a"), g.name("v")
		g.line("%s %s; %s", t.name, argument, t.fill(argument))
		parameters, arguments = append(parameters, t.name+" "+parameter), append(arguments, argument)
		bound = append(bound, variable{parameter, t, true})
	}
	g.line("%s(%s);\n}", name, strings.Join(arguments, ", "))
	body := g.function(func() {
		g.scopes[1] = slices.Clone(bound)
		inner()
	})
	g.define("%s void %s(%s) {\n%s}", pick(g.source, "OPAQUE", "static"), name, strings.Join(parameters, ", "), body)
}

func (g cGenerator) result() {
	t, name, site := g.passable(), g.name("give"), 0
	body := g.function(func() { site = g.site(t.name) })
	g.define("%sOPAQUE %s %s(void) {\n%[2]s result; %[4]s\n%sreturn result;\n}", pick(g.source, "", "", "", "static "), t.name, name, t.fill("result"), body)
	g.define("OPAQUE void take_%s(void) {\n%s got = %[1]s();\nreturned(%[3]d); %s\n}", name, t.name, site, t.show("got"))
	g.line("take_%s();", name)
}
