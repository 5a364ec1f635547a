package tools

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/google/jsonschema-go/jsonschema"
	"github.com/modelcontextprotocol/go-sdk/mcp"
)

// flatSchema infers a tool's schema, with one type to a property, as Gemini's API requires.
func flatSchema[Args any]() *jsonschema.Schema {
	schema, err := jsonschema.For[Args](nil)
	if err != nil {
		panic(err) // the argument structs are fixed at compile time
	}
	schema.AdditionalProperties = nil // normalizeArguments refuses them with a better message
	for _, property := range schema.Properties {
		if len(property.Types) > 0 {
			property.Type, property.Types = property.Types[len(property.Types)-1], nil
		}
	}
	return schema
}

// normalizeArguments runs before the SDK's validation. Some clients and models
// send every value as a string, and some send null for what they leave out.
func (t *toolbox) normalizeArguments(next mcp.MethodHandler) mcp.MethodHandler {
	return func(ctx context.Context, method string, request mcp.Request) (mcp.Result, error) {
		if call, ok := request.(*mcp.CallToolRequest); ok && call.Params != nil && t.schemas[call.Params.Name] != nil {
			arguments, err := normalize(t.schemas[call.Params.Name], call.Params.Arguments)
			if err != nil {
				return textResult(t.reply(nil, "", fmt.Errorf("%s: %w", call.Params.Name, err)), true), nil
			}
			call.Params.Arguments = arguments
		}
		return next(ctx, method, request)
	}
}

func normalize(schema *jsonschema.Schema, raw json.RawMessage) (json.RawMessage, error) {
	var given any
	if len(raw) > 0 {
		given = decode(string(raw))
	}
	if text, ok := given.(string); ok {
		given = decode(text)
	}
	arguments, isObject := given.(map[string]any)
	if !isObject && given != nil {
		return nil, fmt.Errorf("the arguments must be an object with %s", namesIn(schema))
	}
	normalized := map[string]any{}
	for _, name := range slices.Sorted(maps.Keys(arguments)) {
		property, value := schema.Properties[name], arguments[name]
		if property == nil {
			return nil, fmt.Errorf("there is no argument %.60q; it takes %s", name, namesIn(schema))
		}
		if value == nil || (value == "" && property.Type != "string") {
			continue
		}
		converted, ok := convert(property, value)
		if !ok {
			shown, _ := json.Marshal(value)
			return nil, fmt.Errorf("%s must be %s, not %.60s", name, typeNames[property.Type], shown)
		}
		if err := checkLimits(name, converted); err != nil {
			return nil, err
		}
		normalized[name] = converted
	}
	for _, name := range schema.Required {
		if normalized[name] == nil {
			return nil, fmt.Errorf("%s is missing; give it as %s", name, typeNames[schema.Properties[name].Type])
		}
	}
	return json.Marshal(normalized)
}

var typeNames = map[string]string{
	"string":  "a string",
	"integer": "a whole number, 0 or more",
	"number":  "a number, 0 or more",
	"boolean": "true or false",
	"array":   "an array of strings",
}

func namesIn(schema *jsonschema.Schema) string {
	if len(schema.Properties) == 0 {
		return "no arguments"
	}
	return strings.Join(slices.Sorted(maps.Keys(schema.Properties)), ", ")
}

// decode returns the value that text spells in JSON, or else the text itself.
func decode(text string) any {
	if !json.Valid([]byte(text)) {
		return text
	}
	var value any
	decoder := json.NewDecoder(bytes.NewReader([]byte(text)))
	decoder.UseNumber() // an address must keep all its digits
	_ = decoder.Decode(&value)
	return value
}

// maxInteger is the largest that a JSON number holds exactly.
const maxInteger = 1 << 53

func convert(schema *jsonschema.Schema, value any) (any, bool) {
	switch schema.Type {
	case "string":
		switch value.(type) {
		case string, json.Number, bool:
			return fmt.Sprint(value), true
		}
	case "integer", "number":
		number, err := strconv.ParseFloat(strings.TrimSpace(fmt.Sprint(value)), 64)
		return number, err == nil && number >= 0 && number <= maxInteger && (schema.Type == "number" || number == math.Trunc(number))
	case "boolean":
		flag, err := strconv.ParseBool(fmt.Sprint(value))
		return flag, err == nil
	case "array":
		return convertArray(schema.Items, value)
	}
	return nil, false
}

func convertArray(itemSchema *jsonschema.Schema, value any) (any, bool) {
	items, isArray := value.([]any)
	if text, ok := value.(string); ok {
		if items, isArray = decode(text).([]any); !isArray {
			return []any{text}, true
		}
	}
	for i, item := range items {
		var ok bool
		if items[i], ok = convert(itemSchema, item); !ok {
			return nil, false
		}
	}
	return items, isArray
}
