package oracle

import (
	"fmt"
	"slices"
	"strings"
)

// A cppClass is a generated class, with the members that it declares and inherits.
type cppClass struct {
	name    string
	members []cppMember
}

type cppMember struct {
	owner string
	variable
}

// fields adds random members, and returns their declarations.
func (g cppGenerator) fields(c *cppClass, count int, member func() *datatype) string {
	var text strings.Builder
	for range count {
		name, t := g.name("m"), member()
		if t.class == integer && t.bits <= 32 && g.oneIn(5) {
			fmt.Fprintf(&text, "%s %s : %d = ::make<%[1]s>(); ", t.name, name, g.between(2, t.bits))
		} else {
			fmt.Fprintf(&text, "%s %s = ::make<%[1]s>(); ", t.name, name)
		}
		c.members = append(c.members, cppMember{c.name, variable{name: name, datatype: t}})
	}
	return text.String()
}

// printer returns statements that print the members. One that is hidden goes by its class's name.
func (c cppClass) printer() string {
	var text strings.Builder
	for i, m := range c.members {
		name := m.name
		if m.owner != c.name && slices.ContainsFunc(c.members[i+1:], func(later cppMember) bool { return later.name == m.name }) {
			name = m.owner + "::" + name
		}
		fmt.Fprintf(&text, `part<%s>(".%s", %[2]s); `, m.datatype.name, name)
	}
	return `put("struct("); ` + text.String() + `put(")");`
}

func (c cppClass) datatype() *datatype {
	t := &datatype{name: c.name}
	for _, m := range c.members {
		if m.owner == c.name {
			t.parts = append(t.parts, variable{name: "%." + m.name, datatype: m.datatype})
		}
	}
	return t
}

// record returns a class with no virtual functions. Its special members decide how it is passed and returned.
func (g cppGenerator) record(count int, member func() *datatype) *datatype {
	c, bases := cppClass{name: g.name("S")}, ""
	if g.oneIn(4) {
		base := cppClass{name: g.name("B")}
		g.define("struct %s { %s};", base.name, g.fields(&base, g.IntN(3), member))
		c.members, bases = base.members, " : "+base.name
	}
	fields := g.fields(&c, count, member)
	if len(c.members) > count && g.oneIn(2) {
		hiding := variable{name: c.members[0].name, datatype: g.integer()}
		fields += fmt.Sprintf("%s %s = ::make<%[1]s>(); ", hiding.datatype.name, hiding.name)
		c.members = append(c.members, cppMember{c.name, hiding})
	}
	special := strings.ReplaceAll(pick(g.source, "", "", "", "", "@() {} ",
		"@() = default; @(const @ &) = default; @(@ &&) = default; ~@() { stay(); } ",
		"@() = default; @(const @ &) = default; @(@ &&) = default; ~@() = default; ",
		"@() = default; @(const @ &) { stay(); } ",
		"@() = default; @(const @ &) = default; @(@ &&) { stay(); } "), "@", c.name)
	g.define("struct %s%s { %s%sstatic %[1]s make() { return %[1]s(); } void show() const { %[5]s } };", c.name, bases, fields, special, c.printer())
	return c.datatype()
}

// withOperators returns a class whose operators disagree with what its members would suggest.
func (g cppGenerator) withOperators() *datatype {
	name := g.name("Op")
	member := `bool operator==(const @ &o) const { return id % 2 == o.id % 2; } bool operator<(const @ &o) const { return id > o.id; } `
	free := `OPAQUE bool operator==(const @ &a, const @ &b) { return a.id % 2 != b.id % 2; } OPAQUE bool operator<(const @ &a, const @ &b) { return a.rank > b.rank; }`
	if g.oneIn(2) {
		member = ""
	} else {
		member, free = strings.ReplaceAll(member, "bool", "KEPT bool"), ""
	}
	g.define("%s", strings.ReplaceAll(`struct @ { int id = below(50); short rank = below(50); `+member+
		`KEPT long operator+(const @ &o) const { return id * 100 + o.rank; } KEPT int operator[](int i) const { return rank - i; } `+
		`KEPT int operator*() const { return id + 1; } KEPT bool operator!() const { return rank % 2; } KEPT double half() const { return id / 2.0; } `+
		`static @ make() { return @(); } void show() const { put("struct("); part(".id", id); part(".rank", rank); put(")"); } }; `+free, "@", name))
	return &datatype{name: name, uses: []string{"% == #", "% < #", "% + #", "%[3]", "*%", "!%", "%.half()"}}
}

// hierarchy returns the root of a family of classes with single, multiple and virtual inheritance.
func (g cppGenerator) hierarchy(member func() *datatype) *datatype {
	root := cppClass{name: g.name("Base")}
	methods := func(c cppClass) string {
		return fmt.Sprintf(`void show() const { %s } virtual void show_derived(const char *declared) const { `+
			`if (strcmp(declared, "%s")) { put("dynamic:%[2]s("); show(); put(")"); } else show(); }`, c.printer(), c.name)
	}
	fields := g.fields(&root, g.between(1, 2), member)
	g.define(`struct %s { %svirtual ~%[1]s() {} static constexpr const char *name = "%[1]s"; static %[1]s *make_derived(); %[3]s };`, root.name, fields, methods(root))
	derive := func(bases string, inherited ...[]cppMember) cppClass {
		c := cppClass{g.name("Derived"), slices.Concat(inherited...)}
		fields := g.fields(&c, g.between(1, 2), g.simple)
		g.define("struct %s : %s { %s%s };", c.name, bases, fields, methods(c))
		return c
	}
	side := cppClass{name: g.name("Side")}
	g.define("struct %s { %svirtual ~%[1]s() {} };", side.name, g.fields(&side, 1, g.simple))
	second := derive(side.name+", "+root.name, side.members, root.members)
	left, right := derive("virtual "+root.name, root.members), derive("virtual "+root.name, root.members)
	diamond := derive(left.name+", "+right.name, left.members, right.members[len(root.members):])
	g.define("%s *%[1]s::make_derived() { switch (below(5)) { case 0: return new %[1]s; case 1: return new %s; case 2: return new %s; default: return new %s; } }",
		root.name, second.name, left.name, diamond.name)
	return &datatype{name: root.name}
}
