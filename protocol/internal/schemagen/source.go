package main

import (
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"path/filepath"
	"strconv"
	"strings"
)

// source holds what reflection cannot see: comments and constants.
type source struct {
	docs    map[string]string // by type name
	enums   map[string][]any  // the string constants of a named type
	untyped map[string]string // the other string constants, by name
}

func readSource(dir string) (*source, error) {
	paths, err := filepath.Glob(filepath.Join(dir, "*.go"))
	if err != nil {
		return nil, fmt.Errorf("list %s: %w", dir, err)
	}
	src := &source{docs: map[string]string{}, enums: map[string][]any{}, untyped: map[string]string{}}
	for _, path := range paths {
		if strings.HasSuffix(path, "_test.go") {
			continue
		}
		file, err := parser.ParseFile(token.NewFileSet(), path, nil, parser.ParseComments)
		if err != nil {
			return nil, fmt.Errorf("read the protocol's source: %w", err)
		}
		for _, decl := range file.Decls {
			if decl, ok := decl.(*ast.GenDecl); ok {
				src.addDecl(decl)
			}
		}
	}
	if len(src.enums) == 0 {
		return nil, fmt.Errorf("%s does not hold package protocol; run scripts/generate", dir)
	}
	return src, nil
}

func (s *source) addDecl(decl *ast.GenDecl) {
	for _, spec := range decl.Specs {
		switch spec := spec.(type) {
		case *ast.TypeSpec:
			s.docs[spec.Name.Name] = strings.Join(strings.Fields(decl.Doc.Text()), " ")
		case *ast.ValueSpec:
			s.addConstant(spec)
		}
	}
}

func (s *source) addConstant(spec *ast.ValueSpec) {
	if len(spec.Values) != 1 {
		return
	}
	literal, ok := spec.Values[0].(*ast.BasicLit)
	if !ok {
		return
	}
	value, err := strconv.Unquote(literal.Value)
	if err != nil {
		return // a number
	}
	if typ, ok := spec.Type.(*ast.Ident); ok {
		s.enums[typ.Name] = append(s.enums[typ.Name], value)
	} else {
		s.untyped[spec.Names[0].Name] = value
	}
}
