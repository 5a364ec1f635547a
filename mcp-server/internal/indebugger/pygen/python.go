package main

import (
	"cmp"
	"fmt"
	"go/ast"
	"go/types"
	"reflect"
	"slices"
	"strings"
)

const header = `# Code generated from the Go types of package indebugger by scripts/generate. DO NOT EDIT.
"""Each operation's request and answer.

Import this only under TYPE_CHECKING: building these classes would slow every launch.
"""
from __future__ import annotations

from collections.abc import Callable
from typing import Literal, TypedDict

import lldb


class Nothing(TypedDict):
    """Nothing is the request or answer of an operation that has none."""
`

// keywords are those of Python's that could be a JSON name.
var keywords = strings.Fields(`and as assert async await break class continue def del elif else except finally for
	from global if import in is lambda nonlocal not or pass raise return try while with yield`)

var basicTypes = map[string]string{
	"string": "str", "bool": "bool", "float64": "float", "Nothing": "Nothing",
	"int": "int", "int32": "int", "int64": "int", "uint32": "int", "uint64": "int",
}

// entry is one key of a TypedDict.
type entry struct {
	key, typ, doc string
	optional      bool
}

func (c *contract) python() (string, error) {
	blocks := []string{header}
	for _, spec := range c.types {
		block, err := c.declaration(spec)
		if err != nil {
			return "", fmt.Errorf("type %s: %w", spec.Name.Name, err)
		}
		blocks = append(blocks, block)
	}
	var handlers []entry
	for _, op := range c.operations {
		request, requestErr := c.annotation(op.request)
		answer, answerErr := c.annotation(op.answer)
		if err := cmp.Or(requestErr, answerErr); err != nil {
			return "", fmt.Errorf("operation %s: %w", op.name, err)
		}
		if op.isLaunch {
			answer = "None"
		}
		typ := fmt.Sprintf("Callable[[lldb.SBDebugger, %s], %s]", request, answer)
		handlers = append(handlers, entry{key: strings.Trim(op.name, `"`), typ: typ, doc: op.doc})
	}
	blocks = append(blocks, typedDict("Handlers", "Handlers has the function that carries out each operation.", handlers))
	return strings.Join(blocks, "\n\n"), nil
}

func (c *contract) declaration(spec *ast.TypeSpec) (string, error) {
	name := spec.Name.Name
	if values := c.enums[name]; len(values) > 0 {
		return fmt.Sprintf("%s%s = Literal[%s]\n", comment("", spec.Doc.Text()), name, strings.Join(values, ", ")), nil
	}
	entries, err := c.entries(spec)
	return typedDict(name, spec.Doc.Text(), entries), err
}

// entries lists a struct's fields as JSON has them, with those of an embedded struct in its place.
func (c *contract) entries(spec *ast.TypeSpec) ([]entry, error) {
	structure, ok := spec.Type.(*ast.StructType)
	if !ok {
		return nil, fmt.Errorf("%s is neither a struct nor a type with constants", spec.Name.Name)
	}
	var entries []entry
	for _, field := range structure.Fields.List {
		if embedded := c.typeNamed(identifier(field.Type)); embedded != nil && field.Names == nil && field.Tag == nil {
			inner, err := c.entries(embedded)
			if err != nil {
				return nil, err
			}
			entries = append(entries, inner...)
			continue
		}
		own, err := c.entry(field)
		if err != nil {
			return nil, err
		}
		entries = append(entries, own)
	}
	return entries, nil
}

func (c *contract) entry(field *ast.Field) (entry, error) {
	var tag reflect.StructTag
	if field.Tag != nil {
		tag = reflect.StructTag(strings.Trim(field.Tag.Value, "`"))
	}
	key, options, _ := strings.Cut(tag.Get("json"), ",")
	if key == "" {
		return entry{}, fmt.Errorf("a field of type %s has no JSON name; give it a tag", types.ExprString(field.Type))
	}
	optional := strings.Contains(options, "omitempty") || strings.Contains(options, "omitzero")
	typ, err := c.annotation(field.Type)
	if _, isPointer := field.Type.(*ast.StarExpr); isPointer && !optional {
		typ += " | None"
	}
	return entry{key: key, typ: typ, doc: field.Doc.Text(), optional: optional}, err
}

func (c *contract) annotation(expr ast.Expr) (string, error) {
	switch expr := expr.(type) {
	case *ast.StarExpr:
		return c.annotation(expr.X)
	case *ast.ArrayType:
		element, err := c.annotation(expr.Elt)
		return "list[" + element + "]", err
	case *ast.MapType:
		if types.ExprString(expr.Key) == "string" {
			value, err := c.annotation(expr.Value)
			return "dict[str, " + value + "]", err
		}
	case *ast.Ident:
		if basic, ok := basicTypes[expr.Name]; ok {
			return basic, nil
		}
		if c.typeNamed(expr.Name) != nil {
			return expr.Name, nil
		}
	}
	return "", fmt.Errorf("%s has no Python type; use a basic type, a slice, or a type from a file with operations", types.ExprString(expr))
}

// typedDict declares one type. Python 3.9 cannot mark one key as optional, nor have a keyword
// as an attribute, so such keys go into base classes.
func typedDict(name, doc string, entries []entry) string {
	var blocks, bases []string
	var required, optional []entry
	for _, e := range entries {
		switch {
		case slices.Contains(keywords, e.key):
			base := "_" + name + "_" + e.key
			bases = append(bases, base)
			blocks = append(blocks, fmt.Sprintf("%s%s = TypedDict(%[2]q, {%q: %q}%s)\n", comment("", e.doc), base, e.key, e.typ, totality(e.optional)))
		case e.optional:
			optional = append(optional, e)
		default:
			required = append(required, e)
		}
	}
	if len(required) > 0 && len(optional) > 0 {
		base := "_" + name + "Required"
		bases = append(bases, base)
		blocks = append(blocks, class(base, "TypedDict", "", required))
		required = nil
	}
	parents := cmp.Or(strings.Join(bases, ", "), "TypedDict") + totality(len(optional) > 0)
	return strings.Join(append(blocks, class(name, parents, cmp.Or(doc, name), slices.Concat(required, optional))), "\n\n")
}

func totality(optional bool) string {
	if optional {
		return ", total=False"
	}
	return ""
}

func class(name, parents, doc string, entries []entry) string {
	var text strings.Builder
	fmt.Fprintf(&text, "class %s(%s):\n", name, parents)
	if doc != "" {
		fmt.Fprintf(&text, "    \"\"%q\"\"\n", strings.Join(strings.Fields(doc), " "))
	}
	for _, e := range entries {
		fmt.Fprintf(&text, "%s    %s: %s\n", comment("    ", e.doc), e.key, e.typ)
	}
	return text.String()
}

func comment(indent, doc string) string {
	var text strings.Builder
	for line := range strings.Lines(doc) {
		fmt.Fprintln(&text, strings.TrimRight(indent+"# "+line, " \n"))
	}
	return text.String()
}
