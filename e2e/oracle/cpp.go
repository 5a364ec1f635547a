package oracle

import (
	"fmt"
	"slices"
	"strings"
)

type cppGenerator struct {
	*source
	starts *strings.Builder // statements that give the globals their values
}

func generateCpp(seed uint64) program {
	g := cppGenerator{newSource(seed, "common.h", "cpp.h"), &strings.Builder{}}
	g.dialect = g
	g.global("whole", g.integer())
	g.global("real", g.float())
	g.global("flag", cppBool)
	for range globals {
		g.global(g.name("g"), g.anyType(2))
	}
	body := g.scenes()
	g.define("int main(int argc, char **argv) {\nbegin(argv);\n%s%sfflush(truth);\n_Exit(0);\n}", g.starts, body)
	return g.finish()
}

// global declares a variable in one of the ways that give it static storage.
func (g cppGenerator) global(name string, t *datatype) {
	initial := fmt.Sprintf("%s %s = make<%[1]s>();", t.name, name)
	owner := g.name("Owner")
	switch g.IntN(8) {
	case 0:
		g.define("namespace %s { %s }", owner, initial)
		name = owner + "::" + name
	case 1:
		g.define("struct %s { static inline %s%s };", owner, pick(g.source, "", "thread_local "), initial)
		name = owner + "::" + name
	case 2:
		g.define("template <class T> struct %s { static T %s; };\ntemplate <class T> T %[1]s<T>::%[2]s = make<T>();", owner, name)
		name = fmt.Sprintf("%s<%s>::%s", owner, t.name, name)
	case 3:
		g.define("%s { %s }", pick(g.source, "namespace", "inline namespace "+owner), initial)
	default:
		g.define("%s%s", pick(g.source, "", "static ", "thread_local "), initial)
	}
	// Its first use starts a thread-local, and keeps an optimiser from dropping any.
	fmt.Fprintf(g.starts, "escape(&%s);\n", name)
	g.bind(name, t, false)
}

var cppBool = &datatype{name: "bool", class: boolean, isKey: true}

func (g cppGenerator) integer() *datatype {
	t := pick(g.source, cIntegers...)
	t.class, t.isKey = integer, t.bits < 128
	return &t
}

func (g cppGenerator) float() *datatype {
	return &datatype{name: pick(g.source, "float", "float", "double", "double", "long double"), class: floating}
}

func (g cppGenerator) text() *datatype {
	return &datatype{name: "std::string", isKey: true, uses: []string{`% == "tea"`, "% == #", "% < #", "%.empty()", "%.length() + 1"}}
}

func (g cppGenerator) simple() *datatype {
	switch g.IntN(14) {
	case 0:
		return cppBool
	case 1:
		return g.enum()
	case 2, 3:
		return g.text()
	case 4, 5:
		return &datatype{name: pick(g.source, "std::string_view", "std::wstring", "std::u16string", "std::u32string", "wchar_t", "char16_t", "char32_t",
			"const char *", "std::complex<double>", "std::function<int(int)>")}
	case 6:
		return g.withOperators()
	case 7, 8, 9:
		return g.float()
	default:
		return g.integer()
	}
}

func (g cppGenerator) key() *datatype {
	for {
		if t := g.simple(); t.isKey {
			return t
		}
	}
}

func instance(template string, arguments ...*datatype) *datatype {
	names := make([]string, len(arguments))
	for i, argument := range arguments {
		names[i] = argument.name
	}
	return &datatype{name: template + "<" + strings.Join(names, ", ") + ">"}
}

func (g cppGenerator) anyType(depth int) *datatype {
	if depth == 0 {
		return g.simple()
	}
	inner := func() *datatype { return g.anyType(g.IntN(depth)) }
	switch g.IntN(14) {
	case 0, 1, 2:
		return instance("std::"+pick(g.source, "vector", "vector", "deque", "list", "forward_list", "stack", "queue"), g.copyable(inner))
	case 3:
		if g.oneIn(4) {
			key := g.key()
			return instance("std::map", key, g.copyable(inner), instance("std::greater", key))
		}
		return instance("std::"+pick(g.source, "map", "map", "multimap", "unordered_map", "unordered_map", "unordered_multimap"), g.key(), g.copyable(inner))
	case 4:
		return instance("std::"+pick(g.source, "set", "multiset", "unordered_set"), g.key())
	case 5:
		return instance("std::optional", inner())
	case 6:
		return g.variant(inner)
	case 7:
		return g.product(inner)
	case 8:
		return g.pointer(pick(g.source, "*", "std::unique_ptr", "std::shared_ptr", "std::weak_ptr", "std::reference_wrapper"), inner())
	case 9, 10:
		return g.pointer(pick(g.source, "*", "std::unique_ptr", "std::shared_ptr"), g.hierarchy(inner))
	default:
		return g.record(g.between(1, 4), inner)
	}
}

// copyable is for the items of a container, which would claim that it can be copied even if they cannot.
// An item that can only be moved goes behind a pointer.
func (g cppGenerator) copyable(item func() *datatype) *datatype {
	before := g.top.Len()
	t := item()
	if strings.Contains(t.name+g.top.String()[before:], "unique_ptr") {
		return g.pointer("*", t)
	}
	return t
}

func (g cppGenerator) pointer(kind string, target *datatype) *datatype {
	if kind == "*" {
		return &datatype{name: target.name + " *", uses: []string{"% == nullptr", "% == #", "!%"}}
	}
	t := instance(kind, target)
	if kind == "std::unique_ptr" || kind == "std::shared_ptr" {
		t.uses = []string{"% != nullptr", "% == #", "!%"}
	}
	return t
}

func (g cppGenerator) variant(inner func() *datatype) *datatype {
	alternatives := []*datatype{{name: pick(g.source, "int", "unsigned long", "char")}, {name: pick(g.source, "double", "bool", "std::string")}}
	if g.oneIn(2) {
		alternatives = append(alternatives, g.record(g.between(1, 2), inner))
	}
	if g.oneIn(3) {
		alternatives = append(alternatives, instance("std::vector", &datatype{name: "short"}))
	}
	g.Shuffle(len(alternatives), func(i, j int) { alternatives[i], alternatives[j] = alternatives[j], alternatives[i] })
	return instance("std::variant", alternatives...)
}

func (g cppGenerator) product(inner func() *datatype) *datatype {
	first, second := inner(), inner()
	switch g.IntN(3) {
	case 0:
		t := instance("std::pair", first, second)
		t.parts = []variable{{name: "%.first", datatype: first}, {name: "%.second", datatype: second}}
		return t
	case 1:
		t := instance("std::array", first, &datatype{name: fmt.Sprint(g.between(1, 4))})
		t.parts = []variable{{name: "%[0]", datatype: first}}
		return t
	default:
		return instance("std::tuple", []*datatype{first, second, g.simple()}[:g.between(2, 3)]...)
	}
}

func (g cppGenerator) enum() *datatype {
	name := g.name("E")
	base := pick(g.source, "int", "unsigned char", "long", "short", "unsigned long")
	values := pick(g.source, []string{"0", "1", "2"}, []string{"(" + base + ")-1", "5", "100"})
	names, body, cases := cEnumerators(g.source, name+"::", values)
	g.define("enum %s%s : %s { %s};", pick(g.source, "", "class "), name, base, body)
	g.define("template <> struct Of<%s> { static %[1]s make() { %[1]s all[] = {%s, (%[1]s)42}; return all[below(4)]; } "+
		"static void show(%[1]s e) { switch (e) { %[3]sdefault: put_signed((long)e); } } };", name, strings.Join(names, ", "), cases)
	return &datatype{name: name, isKey: true, uses: []string{"% == " + names[0], "% != #", "static_cast<long>(%)"}}
}

func (g cppGenerator) local(name string) *datatype {
	t := g.anyType(g.IntN(4))
	switch g.IntN(14) {
	case 0:
		g.line("%s const &%s = make<%[1]s>();", t.name, name)
	case 1:
		g.line("%s &%s = *new auto(make<%[1]s>());", t.name, name)
	case 2:
		t = &datatype{name: pick(g.source, "std::ostringstream", "std::atomic<int>", "std::atomic<bool>", "std::vector<bool>")}
		g.line("auto %s = make<%s>();", name, t.name)
	case 3:
		t = g.integer()
		g.line("%s %s %s = (%[2]s)%[4]d;", pick(g.source, "const", "constexpr"), t.name, name, g.Int64()>>g.IntN(64))
	default:
		g.line("%s%s %s = make<%[2]s>();", g.storage(name, "static ", "thread_local "), t.name, name)
	}
	return t
}

func (g cppGenerator) show(v variable) string { return "::show(" + v.name + ");" }

func (g cppGenerator) expression() string {
	if use := g.use(); use != "" && g.oneIn(2) {
		return use
	}
	return cExpression(g.source)
}

func (g cppGenerator) nest(inner func()) {
	if g.oneIn(3) {
		g.lambda(inner)
		return
	}
	g.scoped(func() {
		name, counter := g.name("v"), &datatype{name: "int", class: integer}
		switch g.IntN(4) {
		case 0:
			g.line("for (int %s : {3, 4}) { {", name)
			g.bind(name, counter, true)
		case 1:
			g.line("if (int %s = below(9) + 1) { {", name)
			g.bind(name, counter, true)
		case 2:
			first, second, other := g.simple(), g.anyType(1), g.name("v")
			g.line("{ auto [%s, %s] = make<std::pair<%s, %s>>(); {", name, other, first.name, second.name)
			first, second = new(*first), new(*second)
			first.isBinding, second.isBinding = true, true
			g.bind(name, first, true)
			g.bind(other, second, true)
		default:
			g.line("{ {")
		}
		g.scoped(inner)
		g.line("} }")
	})
}

// lambda captures the locals by reference, and at times a number by value.
func (g cppGenerator) lambda(inner func()) {
	captures := []string{"&"}
	for _, v := range g.locals() {
		if v.class != other && !v.isBinding && !slices.Contains(g.statics, v.name) && g.oneIn(2) {
			captures = append(captures, v.name)
		}
		if v.isBinding { // Clang 14 cannot capture one directly
			captures = append(captures, fmt.Sprintf("&%s = %[1]s", v.name))
		}
	}
	parameter, t := g.name("v"), g.simple()
	g.line("[%s](%s %s) { {", strings.Join(captures, ", "), t.name, parameter)
	g.scoped(func() {
		g.bind(parameter, t, true)
		g.scoped(inner)
	})
	g.line("} }(make<%s>());", t.name)
}

// call puts a function in a namespace or a class, whose own variables may hide the globals.
func (g cppGenerator) call(inner func()) {
	owner, isMethod := g.name("Scope"), g.oneIn(2)
	var parameters, arguments, members []string
	body := g.function(func() {
		for range 3 {
			name, t := g.name("g"), g.anyType(1)
			if old := pick(g.source, g.scopes[0]...).name; g.oneIn(2) && isPlainName.MatchString(old) && !hasName(g.scopes[1], old) {
				name = old
			}
			storage := pick(g.source, "", "", "static inline ", "static inline thread_local ")
			members = append(members, fmt.Sprintf("%s%s %s = ::make<%[2]s>();", storage, t.name, name))
			g.line("escape(&%s);", name)
			g.bind(name, t, false)
		}
		g.scoped(func() {
			for range g.between(1, 3) {
				name, t := g.name("v"), pick(g.source, g.small, g.simple, func() *datatype { return g.anyType(2) })()
				parameters = append(parameters, t.name+pick(g.source, " ", " ", " const &", " &&")+name)
				arguments = append(arguments, "make<"+t.name+">()")
				g.bind(name, t, true)
			}
			inner()
		})
	})
	keyword, callee := "namespace", owner+"::scene"
	if isMethod {
		keyword, callee = "struct", owner+"().scene"
	}
	g.define("%s %s {\n%s\n%svoid scene(%s) {\n%s}\n};", keyword, owner, strings.Join(members, "\n"), pick(g.source, "", "OPAQUE "), strings.Join(parameters, ", "), body)
	g.line("%s(%s);", callee, strings.Join(arguments, ", "))
}

// small returns a type of about the size that fits in registers.
func (g cppGenerator) small() *datatype {
	number := func() *datatype { return pick(g.source, g.integer, g.float)() }
	switch g.IntN(6) {
	case 0:
		return g.product(number)
	case 1:
		return pick(g.source, instance("std::optional", number()), g.variant(number), g.pointer("std::unique_ptr", number()))
	default:
		return g.record(g.between(1, 3), func() *datatype { return pick(g.source, number, number, number, number, g.simple, g.small)() })
	}
}

func (g cppGenerator) result() {
	t, name, site := pick(g.source, g.small, g.small, g.simple, func() *datatype { return g.anyType(1) })(), g.name("give"), 0
	body := g.function(func() { site = g.site(t.name) })
	g.define("%sOPAQUE %s %s() {\n%sreturn Of<%[2]s>::make();\n}", pick(g.source, "", "", "", "static "), t.name, name, body)
	g.define("OPAQUE void take_%s() {\nauto got = %[1]s();\nreturned(%d); show(got);\n}", name, site)
	g.line("take_%s();", name)
}
