package main

import (
	"go/ast"
	"go/token"
	"go/types"
	"os"
	"path/filepath"
	"runtime"
	"strings"
)

// references say where macOS's published interfaces are. A Mac uses its own headers.
type references struct{ typings, headers string }

// source is one of this module's packages, type-checked for macOS.
type source struct {
	path    string
	fileSet *token.FileSet
	files   []*ast.File
	info    *types.Info
	// definitions has the expression that each variable was declared with.
	definitions map[types.Object]ast.Expr
}

// macChecker holds the names and numbers in the macOS code against their published sources.
type macChecker struct {
	typings *typings
	table   *selectorTable
	// assertions are C, to be compiled against the headers.
	assertions []string
	problems   []string
}

func macProblems(dir string, sources []*source, against references) ([]string, error) {
	published, err := readTypings(against.typings)
	if err != nil {
		return nil, err
	}
	table, err := os.ReadFile(filepath.Join(dir, tableFile))
	if err != nil {
		return nil, err
	}
	m := &macChecker{typings: published, table: parseTable(string(table))}
	for _, s := range sources {
		for _, file := range s.files {
			name := s.fileSet.Position(file.Pos()).Filename
			if strings.HasSuffix(name, "_darwin.go") || filepath.Base(name) == "libproc.go" {
				m.checkFile(s, file)
			}
		}
	}
	m.tableProblems()
	if against.headers != "" || runtime.GOOS == "darwin" {
		m.headerProblems(against.headers)
	}
	return m.problems, nil
}

func (m *macChecker) checkFile(s *source, file *ast.File) {
	for node := range ast.Preorder(file) {
		m.checkBinding(s, node)
		switch node := node.(type) {
		case *ast.AssignStmt:
			s.noteDefinitions(node)
		case *ast.CallExpr:
			m.checkCall(s, node)
		case *ast.ValueSpec:
			m.checkConstant(s, node)
		}
	}
}

func (s *source) noteDefinitions(assignment *ast.AssignStmt) {
	for i, value := range assignment.Rhs {
		if name, ok := assignment.Lhs[i].(*ast.Ident); ok && s.info.Defs[name] != nil {
			s.definitions[s.info.Defs[name]] = value
		}
	}
}

func (m *macChecker) report(s *source, at ast.Node, problem string) {
	m.problems = append(m.problems, s.fileSet.Position(at.Pos()).String()+": "+problem)
}
