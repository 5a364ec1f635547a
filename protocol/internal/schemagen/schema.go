package main

import (
	"encoding/json"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"

	"github.com/google/jsonschema-go/jsonschema"

	"github.com/debugger-mcp/debugger-mcp/protocol"
)

var protocolPackage = reflect.TypeFor[protocol.Request]().PkgPath()

type properties = map[string]*jsonschema.Schema

// buildSchema gives each named type one definition, and adds the three indexes
// Commands, Events and Constants.
func buildSchema(src *source) (*jsonschema.Schema, error) {
	if err := checkRegistry(src); err != nil {
		return nil, err
	}
	types := typeSet{}
	commandIndex, eventIndex, constantIndex := properties{}, properties{}, properties{}
	for name, command := range commands {
		commandIndex[name] = index("", properties{"params": types.use(command.params), "result": types.use(command.result)})
	}
	for name, fields := range events {
		eventIndex[name] = types.use(fields)
	}
	for name, value := range constants {
		constantIndex[name] = &jsonschema.Schema{Const: &value}
	}
	for _, value := range standalone {
		types.use(value)
	}

	defs := properties{
		"Commands":  index("Commands gives each command's parameters and result.", commandIndex),
		"Events":    index("Events gives each event's fields.", eventIndex),
		"Constants": index("Constants gives the version and the limits.", constantIndex),
	}
	for typ := range types {
		def, err := types.define(typ)
		if err != nil {
			return nil, err
		}
		def.Description = src.docs[typ.Name()]
		def.Enum = src.enums[typ.Name()]
		defs[typ.Name()] = def
	}
	return &jsonschema.Schema{
		Schema:  "https://json-schema.org/draft/2020-12/schema",
		Comment: "Code generated from protocol/ by scripts/generate. DO NOT EDIT.",
		Title:   "MCP Debugger Bridge wire protocol",
		Defs:    defs,
	}, nil
}

// checkRegistry catches a command or an event that was declared but not registered.
func checkRegistry(src *source) error {
	for name, value := range src.untyped {
		_, isCommand := commands[value]
		_, isEvent := events[value]
		if strings.HasPrefix(name, "Command") && !isCommand || strings.HasPrefix(name, "Event") && !isEvent {
			return fmt.Errorf("protocol.%s has no types; add it to protocol/internal/schemagen/registry.go", name)
		}
	}
	return nil
}

func index(description string, entries properties) *jsonschema.Schema {
	return &jsonschema.Schema{
		Type:        "object",
		Description: description,
		Properties:  entries,
		Required:    slices.Sorted(maps.Keys(entries)),
	}
}

// typeSet maps each of the protocol's named types to a reference to its definition.
type typeSet map[reflect.Type]*jsonschema.Schema

// use adds value's type and those it refers to, and returns a reference to it.
func (s typeSet) use(value any) *jsonschema.Schema {
	typ := reflect.TypeOf(value)
	s.add(typ)
	return s[typ].CloneSchemas()
}

func (s typeSet) add(typ reflect.Type) {
	for typ.Kind() == reflect.Pointer || typ.Kind() == reflect.Slice || typ.Kind() == reflect.Map {
		typ = typ.Elem()
	}
	if typ.PkgPath() != protocolPackage || s[typ] != nil {
		return
	}
	s[typ] = &jsonschema.Schema{Ref: "#/$defs/" + typ.Name()}
	if typ.Kind() != reflect.Struct {
		return
	}
	for _, field := range reflect.VisibleFields(typ) {
		if !field.Anonymous {
			s.add(field.Type)
		}
	}
}

func (s typeSet) define(typ reflect.Type) (*jsonschema.Schema, error) {
	others := maps.Clone(s)
	delete(others, typ)
	if typ.Kind() == reflect.Struct {
		for _, field := range reflect.VisibleFields(typ) {
			if field.Anonymous {
				delete(others, field.Type) // Its fields are spelled out, as on the wire.
			}
		}
	}
	others[reflect.TypeFor[json.RawMessage]()] = &jsonschema.Schema{Type: "object", AdditionalProperties: &jsonschema.Schema{}}
	def, err := jsonschema.ForType(typ, &jsonschema.ForOptions{TypeSchemas: others})
	if err != nil {
		return nil, fmt.Errorf("describe protocol.%s: %w", typ.Name(), err)
	}
	def.AdditionalProperties = nil // Unknown fields are ignored.
	for _, field := range def.Properties {
		dropNull(field)
	}
	return def, nil
}

// dropNull undoes the inference that a pointer or a slice may be null: on the
// wire a missing value is left out, and an empty list is [].
func dropNull(field *jsonschema.Schema) {
	for _, name := range field.Types {
		if name != "null" {
			field.Type = name
		}
	}
	field.Types = nil
}
