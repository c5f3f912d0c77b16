package main

import (
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"path/filepath"
	"reflect"
	"strings"
)

// source is what some packages declare. It is read from their text, and so can be
// had while they do not compile.
type source struct {
	types map[string]declaredType
	// values has the constants of each named string type, as Go literals.
	values map[string][]string
}

type declaredType struct {
	comment string
	fields  *ast.FieldList // nil unless it is a struct
	generic bool
}

// field is a field of a struct as JSON has it.
type field struct {
	name, key, goType, comment string
	lenient                    bool // true if a value of the wrong type is to be ignored
	optional                   bool
}

func readSource(folders ...string) (source, error) {
	s := source{types: map[string]declaredType{}, values: map[string][]string{}}
	for _, folder := range folders {
		paths, _ := filepath.Glob(filepath.Join(folder, "*.go")) // Only a malformed pattern fails.
		for _, path := range paths {
			file, err := parser.ParseFile(token.NewFileSet(), path, nil, parser.ParseComments)
			if err != nil {
				return s, err
			}
			for _, declaration := range file.Decls {
				if group, ok := declaration.(*ast.GenDecl); ok && !strings.HasSuffix(path, "_test.go") {
					s.add(group)
				}
			}
		}
	}
	return s, nil
}

func (s source) add(group *ast.GenDecl) {
	for _, spec := range group.Specs {
		switch spec := spec.(type) {
		case *ast.TypeSpec:
			declared := declaredType{comment: group.Doc.Text(), generic: spec.TypeParams != nil}
			if structType, ok := spec.Type.(*ast.StructType); ok {
				declared.fields = structType.Fields
			}
			s.types[spec.Name.Name] = declared
		case *ast.ValueSpec:
			if group.Tok == token.CONST && spec.Type != nil && len(spec.Values) > 0 {
				name := types.ExprString(spec.Type)
				s.values[name] = append(s.values[name], types.ExprString(spec.Values[0]))
			}
		}
	}
}

// fieldsOf returns a struct's JSON fields, with those of the structs that it embeds.
func (s source) fieldsOf(name string) []field {
	var fields []field
	for _, f := range s.types[name].fields.List {
		goType := types.ExprString(f.Type)
		if len(f.Names) == 0 {
			fields = append(fields, s.fieldsOf(goType)...)
		} else if f.Tag != nil {
			tag := reflect.StructTag(strings.Trim(f.Tag.Value, "`"))
			key, options, _ := strings.Cut(tag.Get("json"), ",")
			if key != "-" {
				fields = append(fields, field{f.Names[0].Name, key, goType, f.Doc.Text() + f.Comment.Text(), tag.Get("parse") == "leniently", options != ""})
			}
		}
	}
	return fields
}
