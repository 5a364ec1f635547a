package e2e

import (
	"encoding/json"
	"fmt"
	"go/ast"
	"go/build"
	"go/constant"
	"go/importer"
	"go/parser"
	"go/token"
	"go/types"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/debugger-mcp/debugger-mcp/e2e/harness"
)

// readSurface reads what a version offers, from its source folder and its built sidecar.
func readSurface(t *testing.T, root, sidecar string) surface {
	s := surface{}
	s.readMCP(t, sidecar)
	s.readCommand(t, sidecar)
	s.readVariables(t, root)
	s.readManifest(t, root)
	s.readWire(t, root)
	s.readPackage(t, filepath.Join(root, "protocol"))
	s.readPackage(t, filepath.Join(root, "skills"))
	return s
}

func readText(t *testing.T, path ...string) string {
	t.Helper()
	text, err := os.ReadFile(filepath.Join(path...))
	noError(t, err)
	return string(text)
}

// jsonSchema is as much of JSON Schema as the tools, the wire and the settings use.
type jsonSchema struct {
	Type       any
	Ref        string `json:"$ref"`
	Items      *jsonSchema
	Properties map[string]jsonSchema
	Required   []string
	Enum       []any
}

func (j jsonSchema) kind() string {
	if j.Ref != "" {
		return strings.TrimPrefix(j.Ref, "#/$defs/")
	}
	names := strings.Fields(strings.Trim(fmt.Sprint(j.Type), "[]"))
	if j.Type == nil {
		names = []string{"any"}
	}
	if i := slices.Index(names, "array"); i >= 0 && j.Items != nil {
		names[i] = "[]" + j.Items.kind()
	}
	if j.Enum != nil {
		return strings.Join(names, "|") + " enum"
	}
	return strings.Join(names, "|")
}

// members lists the allowed values and the properties, with those of nested schemas under dotted names.
func (j jsonSchema) members() map[string]surfaceMember {
	members := map[string]surfaceMember{}
	if j.Items != nil {
		members = j.Items.members()
	}
	for _, value := range j.Enum {
		members[fmt.Sprintf("%#v", value)] = surfaceMember{}
	}
	for name, property := range j.Properties {
		members[name] = surfaceMember{property.kind(), slices.Contains(j.Required, name)}
		for inner, member := range property.members() {
			// A nested property binds only those who give the outer one.
			member.required = member.required && members[name].required
			members[name+"."+inner] = member
		}
	}
	return members
}

func (s surface) readMCP(t *testing.T, sidecar string) {
	session := harness.MustStartAgent(t, harness.AgentOptions{Binary: sidecar}).Session
	for tool, err := range session.Tools(t.Context(), nil) {
		noError(t, err)
		s["tool "+tool.Name] = surfacePart{members: wireAs[jsonSchema](t, tool.InputSchema).members()}
	}
	for resource, err := range session.Resources(t.Context(), nil) {
		noError(t, err)
		s["resource "+resource.URI] = surfacePart{kind: resource.MIMEType}
	}
	for prompt, err := range session.Prompts(t.Context(), nil) {
		noError(t, err)
		members := map[string]surfaceMember{}
		for _, argument := range prompt.Arguments {
			members[argument.Name] = surfaceMember{"string", argument.Required}
		}
		s["prompt "+prompt.Name] = surfacePart{members: members}
	}
}

var (
	helpFlag        = regexp.MustCompile(`(?m)^ +(?:(-\w), )?(--[\w-]+)( \S+)?  `)
	helpSubcommands = regexp.MustCompile(`Available Commands:\n((?:  .*\n)+)`)
	requiredOperand = regexp.MustCompile(` [A-Z]+\b`)
	completedWord   = regexp.MustCompile(`(?m)^([\w-]+)(\t|$)`)
)

// readCommand reads a command and those below it, from their help and their shell completions.
func (s surface) readCommand(t *testing.T, sidecar string, path ...string) {
	output := func(flags ...string) string {
		text, err := runSidecar(t, harness.AgentOptions{Binary: sidecar, Home: t.TempDir(), Flags: flags})
		noError(t, err)
		return text
	}
	help, members := output(slices.Concat(path, []string{"--help"})...), map[string]surfaceMember{}
	for _, flag := range helpFlag.FindAllStringSubmatch(help, -1) {
		member := surfaceMember{}
		if flag[3] != "" {
			member.kind = "value"
		}
		if members[flag[2]] = member; flag[1] != "" {
			members[flag[1]] = member
		}
	}
	for i := range requiredOperand.FindAllString(capture(t, help, `^Usage:\n(.*)`), -1) {
		members[fmt.Sprint("operand ", i+1)] = surfaceMember{required: true}
	}
	// An empty word completes to the subcommands, the operand's values and the required flags.
	for _, word := range completedWord.FindAllStringSubmatch(output(slices.Concat([]string{"__complete"}, path, []string{""})...), -1) {
		members[word[1]] = surfaceMember{members[word[1]].kind, strings.HasPrefix(word[1], "-")}
	}
	s[strings.Join(append([]string{"command debugger-mcp"}, path...), " ")] = surfacePart{members: members}

	if list := helpSubcommands.FindStringSubmatch(help); list != nil {
		for line := range strings.Lines(list[1]) {
			s.readCommand(t, sidecar, slices.Concat(path, strings.Fields(line)[:1])...)
		}
	}
}

var (
	variableRead   = regexp.MustCompile(`\b(?:Getenv|LookupEnv)\((?:"(\w+)"|(?:\w+\.)?(\w+))\)`)
	scriptVariable = regexp.MustCompile(`(?:  |\{ )chosen ([A-Z_]+)|\$\{(DEBUGGERMCP_\w+):-`)
)

// readVariables finds the environment variables that the sidecar reads, by a literal or a named constant.
func (s surface) readVariables(t *testing.T, root string) {
	var source strings.Builder
	noError(t, filepath.WalkDir(filepath.Join(root, "mcp-server"), func(path string, _ fs.DirEntry, err error) error {
		if strings.HasSuffix(path, ".go") && !strings.HasSuffix(path, "_test.go") {
			source.WriteString(readText(t, path))
		}
		return err
	}))
	for _, read := range variableRead.FindAllStringSubmatch(source.String(), -1) {
		if read[1] != "" {
			s["variable "+read[1]] = surfacePart{}
		} else if value := regexp.MustCompile(`\b` + read[2] + ` += "([A-Z_]+)"`).FindStringSubmatch(source.String()); value != nil {
			s["variable "+value[1]] = surfacePart{}
		}
	}
	for _, read := range scriptVariable.FindAllStringSubmatch(readText(t, root, "scripts", "lib", "tools.sh"), -1) {
		s["variable of the scripts "+read[1]+read[2]] = surfacePart{}
	}
}

func (s surface) readManifest(t *testing.T, root string) {
	var manifest struct {
		Publisher, Name string
		Contributes     struct {
			Commands                     []struct{ Command string }
			McpServerDefinitionProviders []struct{ ID string }
			Configuration                jsonSchema
		}
	}
	noError(t, json.Unmarshal([]byte(readText(t, root, "vscode-extension", "package.json")), &manifest))
	// VS Code keeps an extension's stored data under this id.
	s["extension id "+manifest.Publisher+"."+manifest.Name] = surfacePart{}
	for _, command := range manifest.Contributes.Commands {
		s["extension command "+command.Command] = surfacePart{}
	}
	for _, provider := range manifest.Contributes.McpServerDefinitionProviders {
		s["extension MCP provider "+provider.ID] = surfacePart{}
	}
	for name, setting := range manifest.Contributes.Configuration.Properties {
		s["extension setting "+name] = surfacePart{setting.kind(), setting.members()}
	}
}

// readWire lists each type of the schema as an input, an output or both, by which side sends it.
func (s surface) readWire(t *testing.T, root string) {
	var schema struct {
		Types map[string]jsonSchema `json:"$defs"`
	}
	noError(t, json.Unmarshal([]byte(readText(t, root, "protocol", "schema.json")), &schema))
	var add func(direction, kind string)
	add = func(direction, kind string) {
		name := strings.TrimPrefix(kind, "[]")
		definition, defined := schema.Types[name]
		key := "wire " + direction + " " + name
		if _, added := s[key]; added || !defined {
			return
		}
		s[key] = surfacePart{definition.kind(), definition.members()}
		for _, member := range s[key].members {
			add(direction, member.kind)
		}
	}
	for name, command := range schema.Types["Commands"].Properties {
		params, result := command.Properties["params"].kind(), command.Properties["result"].kind()
		s["wire command "+name] = surfacePart{kind: params + " -> " + result}
		add("input", params)
		add("output", result)
	}
	for name, event := range schema.Types["Events"].Properties {
		s["wire event "+name] = surfacePart{kind: event.kind()}
		add("output", event.kind())
	}
	add("input", "Request")
	for _, name := range []string{"Response", "Event", "WindowFile", "Constants"} {
		add("output", name)
	}
}

// readPackage lists a Go package's exported names. A string constant's value counts as part of its type.
func (s surface) readPackage(t *testing.T, dir string) {
	found, err := build.ImportDir(dir, 0)
	noError(t, err)
	positions := token.NewFileSet()
	var files []*ast.File
	for _, name := range found.GoFiles {
		file, err := parser.ParseFile(positions, filepath.Join(dir, name), nil, 0)
		noError(t, err)
		files = append(files, file)
	}
	pkg, err := (&types.Config{Importer: importer.Default()}).Check(found.Name, positions, files, nil)
	noError(t, err)
	for _, name := range pkg.Scope().Names() {
		if object := pkg.Scope().Lookup(name); object.Exported() {
			s["go "+pkg.Name()+"."+name] = describeGo(object)
		}
	}
}

func describeGo(object types.Object) surfacePart {
	text := func(t types.Type) string { return types.TypeString(t, types.RelativeTo(object.Pkg())) }
	switch object := object.(type) {
	case *types.Const:
		if object.Val().Kind() == constant.String {
			return surfacePart{kind: "const " + text(object.Type()) + " = " + object.Val().ExactString()}
		}
		return surfacePart{kind: "const " + text(object.Type())}
	case *types.Var:
		return surfacePart{kind: "var " + text(object.Type())}
	case *types.TypeName:
		part := surfacePart{"type " + text(object.Type().Underlying()), map[string]surfaceMember{}}
		if fields, isStruct := object.Type().Underlying().(*types.Struct); isStruct {
			part.kind = "struct"
			for field := range fields.Fields() {
				if field.Exported() {
					part.members[field.Name()] = surfaceMember{kind: text(field.Type())}
				}
			}
		}
		for method := range types.NewMethodSet(types.NewPointer(object.Type())).Methods() {
			if method.Obj().Exported() {
				part.members[method.Obj().Name()] = surfaceMember{kind: text(method.Type())}
			}
		}
		return part
	default:
		return surfacePart{kind: text(object.Type())}
	}
}
