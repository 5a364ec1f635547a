package oracle

import (
	"fmt"
	"strings"
)

type zigGenerator struct{ *source }

func generateZig(seed uint64) program {
	g := zigGenerator{newSource(seed, "zig.zig")}
	g.dialect, g.canShadow = g, false
	var starts strings.Builder
	for i := range globals + 3 {
		t, name := g.anyType(2), g.name("g")
		if i < 3 {
			t = []*datatype{g.integer(), g.float(), zigBool}[i]
		}
		declaration := fmt.Sprintf("%svar %s: %s = undefined;", pick(g.source, "", "", "threadlocal "), name, t.name)
		if owner := g.name("Owner"); g.oneIn(4) {
			declaration, name = fmt.Sprintf("const %s = struct { %s };", owner, declaration), owner+"."+name
		}
		g.define("%s", declaration)
		g.bind(name, t, false)
		fmt.Fprintf(&starts, "%s = make(%s);\n", name, t.name)
	}
	g.define("pub fn main() void {\nbegin();\n%s%sflush();\n}", &starts, g.scenes())
	return g.finish()
}

var zigBool = &datatype{name: "bool", class: boolean}

func (g zigGenerator) integer() *datatype {
	t := &datatype{class: integer, bits: pick(g.source, 8, 16, 32, 64, 128, g.between(2, 16), g.between(2, 127)), signed: g.oneIn(2)}
	t.name = fmt.Sprint(map[bool]string{true: "i", false: "u"}[t.signed], t.bits)
	return t
}

func (g zigGenerator) float() *datatype {
	return &datatype{name: pick(g.source, "f32", "f32", "f64", "f64", "f16", "f80", "f128"), class: floating}
}

// named defines a type, which Zig then knows by that name.
func (g zigGenerator) named(prefix, definition string) *datatype {
	t := &datatype{name: g.name(prefix)}
	g.define("const %s = %s;", t.name, definition)
	return t
}

func (g zigGenerator) enum() *datatype { return g.enumOr("enum { red, green, blue }") }

// taggedEnum names its tag's type, as a packed struct requires.
func (g zigGenerator) taggedEnum() *datatype { return g.enumOr("enum(u2) { red, green, blue }") }

func (g zigGenerator) enumOr(plain string) *datatype {
	t := g.named("E", pick(g.source, plain, "enum(u8) { red = 1, green = 200, blue = 255 }",
		"enum(i16) { red = -300, green, blue = 9 }", "enum(u3) { red, green = 7 }", "enum(u64) { red = 1 << 63, green = 2 }"))
	t.uses = []string{"% == .red", "% != #", "% == " + t.name + ".green"}
	return t
}

func (g zigGenerator) simple() *datatype {
	switch g.IntN(12) {
	case 0:
		return zigBool
	case 1:
		return g.enum()
	case 2:
		return &datatype{name: pick(g.source, "[]const u8", "[]const u8", "[:0]const u8"), uses: []string{"%.len"}}
	case 3:
		return pick(g.source, &datatype{name: "Failure", uses: []string{"% == error.NotFound"}}, &datatype{name: "usize", class: integer, bits: 64})
	case 4, 5, 6:
		return g.float()
	default:
		return g.integer()
	}
}

func (g zigGenerator) anyType(depth int) *datatype {
	if depth == 0 {
		return g.simple()
	}
	inner := func() *datatype { return g.anyType(g.IntN(depth)) }
	wrap := func(formats ...string) *datatype {
		return &datatype{name: fmt.Sprintf(pick(g.source, formats...), inner().name)}
	}
	switch g.IntN(14) {
	case 0, 1:
		return wrap("[3](%s)", "[1](%s)", "[](%s)", "[]const (%s)", "std.ArrayList(%s)")
	case 2:
		return wrap("std.AutoHashMap(u32, %s)", "std.AutoHashMap(i9, %s)", "std.StringHashMap(%s)", "std.AutoArrayHashMap(u16, %s)")
	case 3, 4:
		return g.optional(inner())
	case 5:
		return g.errorUnion(inner())
	case 6:
		return wrap("*(%s)", "*const (%s)", "?*(%s)")
	case 7:
		return &datatype{name: fmt.Sprintf("@Vector(%d, %s)", g.between(2, 5), pick(g.source, "i32", "f32", "u8", "bool", "u64"))}
	case 8:
		return g.packed(1)
	case 9:
		return g.extern()
	case 10, 11:
		return g.union(inner)
	default:
		return g.record(inner)
	}
}

func (g zigGenerator) optional(content *datatype) *datatype {
	t := &datatype{name: "?(" + content.name + ")", uses: []string{"% == null"}}
	if content.class == integer {
		t.uses = append(t.uses, "% orelse 1")
	}
	return t
}

func (g zigGenerator) errorUnion(content *datatype) *datatype {
	if content.name == "Failure" || strings.HasPrefix(content.name, "Failure!") {
		content = &datatype{name: "void"}
	}
	return &datatype{name: "Failure!(" + content.name + ")"}
}

func (g zigGenerator) container(keyword string, count int, member func() *datatype) *datatype {
	var fields strings.Builder
	var parts []variable
	for range count {
		name, t := g.name("m"), member()
		fmt.Fprintf(&fields, "%s: %s, ", name, t.name)
		parts = append(parts, variable{name: "%." + name, datatype: t})
	}
	t := g.named("S", fmt.Sprintf("%s { %s}", keyword, &fields))
	t.parts = parts
	return t
}

func (g zigGenerator) record(member func() *datatype) *datatype {
	if g.oneIn(5) {
		return g.named("S", fmt.Sprintf("struct { %s, %s }", member().name, member().name))
	}
	return g.container("struct", g.between(1, 4), member)
}

func (g zigGenerator) packed(depth int) *datatype {
	return g.container("packed struct", g.between(1, 4), func() *datatype {
		if depth > 0 && g.oneIn(6) {
			return g.packed(depth - 1)
		}
		return pick(g.source, g.integer, g.integer, g.integer, g.taggedEnum, g.float, func() *datatype { return zigBool })()
	})
}

func (g zigGenerator) extern() *datatype {
	return g.container("extern struct", g.between(1, 4), func() *datatype {
		return &datatype{name: pick(g.source, "u8", "i16", "u32", "i64", "f32", "f64", "bool", "[2]f32", "[3]i16")}
	})
}

func (g zigGenerator) union(member func() *datatype) *datatype {
	t := g.container("union(enum)", g.between(1, 4), func() *datatype {
		if g.oneIn(4) {
			return &datatype{name: "void"}
		}
		return member()
	})
	t.uses, t.parts = []string{"% == " + t.parts[0].name[1:]}, nil
	return t
}

func (g zigGenerator) local(name string) *datatype {
	t := g.anyType(g.IntN(4))
	if g.oneIn(2) {
		g.line("const %s = make(%s);", name, t.name)
	} else {
		g.line("var %s = make(%s); _ = &%[1]s;", name, t.name)
	}
	g.line("stays(%s);", name)
	return t
}

func (g zigGenerator) show(v variable) string { return "show(" + v.name + ");" }

func (g zigGenerator) expression() string {
	if use := g.use(); use != "" && g.oneIn(3) {
		return use
	}
	same := func(v variable) string {
		return pick(g.source, g.operands(func(t *datatype) bool { return t.name == v.datatype.name })...).name
	}
	a, x := g.operand(integer), g.operand(floating)
	comparison := pick(g.source, "==", "!=", "<", ">=")
	switch g.IntN(6) {
	case 0:
		return fmt.Sprintf("%s %s %s%s", a.name, pick(g.source, "&", "|", "^"), pick(g.source, "", "~"), same(a))
	case 1:
		return fmt.Sprintf("%s %s %s %s !%s", a.name, comparison, g.operand(integer).name, pick(g.source, "and", "or"), g.operand(boolean).name)
	case 2:
		return fmt.Sprintf("%s %s %s / 3.0", x.name, pick(g.source, "+", "-", "*"), same(x))
	case 3:
		return fmt.Sprintf("%s & 1 %s %s", a.name, comparison, same(a))
	case 4:
		return fmt.Sprintf("%s %s 0.5", x.name, comparison)
	default:
		if !a.signed {
			return fmt.Sprintf("%s / 3 + %s %% 2", a.name, same(a))
		}
		return fmt.Sprintf("(%s >> 1) + (%s >> 1)", a.name, same(a))
	}
}

func (g zigGenerator) nest(inner func()) {
	g.scoped(func() {
		name, t := g.name("v"), g.anyType(1)
		switch g.IntN(3) {
		case 0:
			g.line("for (make([2](%s))) |%s| {", t.name, name)
		case 1:
			g.line("if (some(%s)) |%s| {", t.name, name)
		default:
			g.line("{ const %s = make(%s);", name, t.name)
		}
		g.bind(name, t, true)
		inner()
		g.line("}")
	})
}

func (g zigGenerator) call(inner func()) {
	name := g.name("scene")
	var parameters, arguments []string
	body := g.function(func() {
		for range g.between(1, 3) {
			parameter, t := g.name("v"), g.anyType(2)
			parameters, arguments = append(parameters, parameter+": "+t.name), append(arguments, "make("+t.name+")")
			g.bind(parameter, t, true)
		}
		inner()
	})
	g.define("%sfn %s(%s) void {\n%s}", pick(g.source, "", "noinline "), name, strings.Join(parameters, ", "), body)
	g.line("%s(%s);", name, strings.Join(arguments, ", "))
}

func (g zigGenerator) result() {
	t, name, site, convention := g.anyType(pick(g.source, 0, 1, 1, 1, 2)), g.name("give"), 0, ""
	if g.oneIn(6) {
		t, convention = g.extern(), "callconv(.c) "
	}
	body := g.function(func() { site = g.site(t.name) })
	g.define("noinline fn %s() %s%s {\n%sreturn make(%[3]s);\n}", name, convention, t.name, body)
	g.define("noinline fn take_%s() void {\nconst got = %[1]s();\nreturned(%d); show(got);\n}", name, site)
	g.line("take_%s();", name)
}
