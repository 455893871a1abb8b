package main

import (
	"cmp"
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"path/filepath"
	"slices"
	"strings"
)

// typeProblems type-checks this module's packages from source. Of a dependency it reads only the
// declarations, and overlooks errors, which come from C that cannot be seen here.
func typeProblems(packages []listed) (problems []string, sources []*source) {
	fileSet := token.NewFileSet()
	checked := map[string]*types.Package{"unsafe": types.Unsafe}
	for _, p := range packages {
		if p.ImportPath == "unsafe" || strings.HasSuffix(p.ImportPath, ".test") {
			continue // the latter is a test's generated main package
		}
		ours := !p.DepOnly
		report := func(err error) {
			if ours {
				problems = append(problems, "macOS: "+err.Error())
			}
		}
		mode := parser.SkipObjectResolution
		if ours {
			mode |= parser.ParseComments
		}
		var files []*ast.File
		for _, name := range slices.Concat(p.GoFiles, p.CgoFiles) {
			file, err := parser.ParseFile(fileSet, filepath.Join(p.Dir, name), nil, mode)
			if err != nil {
				report(err)
				continue
			}
			files = append(files, file)
		}
		config := types.Config{
			Importer:         importer{checked, p.ImportMap},
			Sizes:            types.SizesFor("gc", "arm64"),
			FakeImportC:      true,
			IgnoreFuncBodies: !ours,
			Error:            report,
		}
		// A package that is rebuilt for a test is listed as "path [path.test]".
		path, _, _ := strings.Cut(p.ImportPath, " ")
		var info *types.Info
		if ours && path == p.ImportPath {
			info = &types.Info{
				Types: map[ast.Expr]types.TypeAndValue{},
				Defs:  map[*ast.Ident]types.Object{},
				Uses:  map[*ast.Ident]types.Object{},
			}
			sources = append(sources, &source{path, fileSet, files, info, map[types.Object]ast.Expr{}})
		}
		checked[p.ImportPath], _ = config.Check(path, fileSet, files, info)
	}
	return problems, sources
}

// importer serves the packages that have been checked so far.
type importer struct {
	checked map[string]*types.Package
	renamed map[string]string
}

func (i importer) Import(path string) (*types.Package, error) {
	if p := i.checked[cmp.Or(i.renamed[path], path)]; p != nil {
		return p, nil
	}
	return nil, fmt.Errorf("go list did not name %s", path)
}
