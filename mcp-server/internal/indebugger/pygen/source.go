package main

import (
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"path/filepath"
	"strings"
)

// launchFile declares the operations that run as launch commands, and so answer nothing.
const launchFile = "launching.go"

// contract is what the files with operations in them declare, in their order.
type contract struct {
	operations []operation
	types      []*ast.TypeSpec
	enums      map[string][]string // each type's constants, as quoted literals
}

type operation struct {
	name, doc       string // the name is a quoted literal
	request, answer ast.Expr
	isLaunch        bool
}

func readContract(dir string) (*contract, error) {
	paths, err := filepath.Glob(filepath.Join(dir, "*.go"))
	if err != nil {
		return nil, fmt.Errorf("list %s: %w", dir, err)
	}
	c := &contract{enums: map[string][]string{}}
	for _, path := range paths {
		if strings.HasSuffix(path, "_test.go") {
			continue
		}
		file, err := parser.ParseFile(token.NewFileSet(), path, nil, parser.ParseComments)
		if err != nil {
			return nil, fmt.Errorf("read the operations' source: %w", err)
		}
		c.addFile(file, filepath.Base(path) == launchFile)
	}
	if len(c.operations) == 0 {
		return nil, fmt.Errorf("%s declares no operation; run scripts/generate", dir)
	}
	return c, nil
}

func (c *contract) addFile(file *ast.File, isLaunch bool) {
	var types []*ast.TypeSpec
	operationsBefore := len(c.operations)
	for _, decl := range file.Decls {
		decl, ok := decl.(*ast.GenDecl)
		if !ok {
			continue
		}
		for _, spec := range decl.Specs {
			switch spec := spec.(type) {
			case *ast.TypeSpec:
				spec.Doc = docOf(decl, spec.Doc)
				types = append(types, spec)
			case *ast.ValueSpec:
				spec.Doc = docOf(decl, spec.Doc)
				c.addValues(spec, isLaunch)
			}
		}
	}
	if len(c.operations) > operationsBefore {
		c.types = append(c.types, types...)
	}
}

// docOf finds a declaration's comment, which the parser gives to its keyword unless it is in a group.
func docOf(decl *ast.GenDecl, own *ast.CommentGroup) *ast.CommentGroup {
	if decl.Lparen.IsValid() {
		return own
	}
	return decl.Doc
}

func (c *contract) addValues(spec *ast.ValueSpec, isLaunch bool) {
	for _, value := range spec.Values {
		switch value := value.(type) {
		case *ast.BasicLit:
			if typ, ok := spec.Type.(*ast.Ident); ok {
				c.enums[typ.Name] = append(c.enums[typ.Name], value.Value)
			}
		case *ast.CompositeLit:
			if op, ok := operationOf(value); ok {
				op.doc, op.isLaunch = spec.Doc.Text(), isLaunch
				c.operations = append(c.operations, op)
			}
		}
	}
}

// operationOf reads Operation[Request, Answer]{"name"}.
func operationOf(value *ast.CompositeLit) (operation, bool) {
	generic, ok := value.Type.(*ast.IndexListExpr)
	if !ok || identifier(generic.X) != "Operation" {
		return operation{}, false
	}
	op := operation{request: generic.Indices[0], answer: generic.Indices[1]}
	ast.Inspect(value, func(node ast.Node) bool {
		if literal, ok := node.(*ast.BasicLit); ok {
			op.name = literal.Value
		}
		return true
	})
	return op, true
}

// identifier returns the name that an expression consists of, or "".
func identifier(expr ast.Expr) string {
	if name, ok := expr.(*ast.Ident); ok {
		return name.Name
	}
	return ""
}

func (c *contract) typeNamed(name string) *ast.TypeSpec {
	for _, spec := range c.types {
		if spec.Name.Name == name {
			return spec
		}
	}
	return nil
}
