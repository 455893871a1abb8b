package main

import (
	"fmt"
	"go/ast"
	"go/constant"
	"go/types"
	"os/exec"
	"regexp"
	"runtime"
	"strconv"
	"strings"
)

// checkConstant holds a number against what its comment says that it is. The comment starts with an enum's
// member as "Enum.Member", another constant's name, or a C expression over xnu's headers. After
// "ours:" or "unpublished:" it is free text.
func (m *macChecker) checkConstant(s *source, spec *ast.ValueSpec) {
	declared, isConstant := s.info.Defs[spec.Names[0]].(*types.Const)
	if !isConstant || declared.Val().Kind() != constant.Int || len(spec.Values) == 0 || namesAnother(spec.Values[0]) {
		return
	}
	value, _ := constant.Int64Val(declared.Val())
	comment := strings.TrimSpace(spec.Comment.Text())
	name, _, _ := strings.Cut(comment, ",")
	published, isMember := m.typings.values[name]
	switch {
	case comment == "" || len(spec.Names) > 1:
		m.report(s, spec, declared.Name()+" needs a line of its own, with a comment that gives its name in macOS")
	case strings.HasPrefix(comment, "ours:"), strings.HasPrefix(comment, "unpublished:"):
	case within(s.path, module+"/detect"):
		m.assert(s, spec, fmt.Sprintf("(%s) == %d", comment, value))
	case isMember && published != value:
		m.report(s, spec, fmt.Sprintf("%s is %d, not %d", name, published, value))
	case !isMember && !m.typings.constants[name]:
		m.report(s, spec, "macOS has no constant "+name)
	}
}

// namesAnother reports a value that is derived from another constant, or is iota.
func namesAnother(value ast.Expr) bool {
	for node := range ast.Preorder(value) {
		if _, isName := node.(*ast.Ident); isName {
			return true
		}
	}
	return false
}

// checkBinding looks up what is found by its name at run time: bind(&function, "Name"), symbol("kName"),
// and "Name": &function in a map.
func (m *macChecker) checkBinding(s *source, node ast.Node) {
	var name, function ast.Expr
	switch node := node.(type) {
	case *ast.KeyValueExpr:
		if s.signatureBehind(node.Value) != nil {
			name, function = node.Key, node.Value
		}
	case *ast.CallExpr:
		switch s.callee(node) {
		case s.path + ".bind":
			name, function = node.Args[1], node.Args[0]
		case s.path + ".symbol":
			name = node.Args[0]
		}
	}
	if symbol, isConstant := s.text(name); isConstant {
		m.checkSymbol(s, node, symbol, s.signatureBehind(function))
	}
}

func (s *source) signatureBehind(expr ast.Expr) *types.Signature {
	pointer, isPointer := s.info.Types[expr].Type.(*types.Pointer)
	if !isPointer {
		return nil
	}
	signature, _ := pointer.Elem().(*types.Signature)
	return signature
}

func (m *macChecker) checkSymbol(s *source, at ast.Node, symbol string, signature *types.Signature) {
	parameters, isFunction := m.typings.functions[symbol]
	switch {
	case signature == nil:
		if !m.typings.constants[symbol] {
			m.report(s, at, "macOS has no constant "+symbol)
		}
	case within(s.path, module+"/detect"):
		// Taking the address fails for a function that is not declared, and the call for a wrong number of arguments.
		zeros := strings.TrimSuffix(strings.Repeat("0, ", signature.Params().Len()), ", ")
		m.assert(s, at, fmt.Sprintf("sizeof(&%s) && sizeof(%s(%s)) == 4", symbol, symbol, zeros))
	case !isFunction:
		m.report(s, at, "macOS has no function "+symbol)
	case parameters != signature.Params().Len():
		m.report(s, at, fmt.Sprintf("%s takes %d arguments", symbol, parameters))
	}
}

// assert adds a condition for the C compiler, which will blame the Go source if it does not hold.
func (m *macChecker) assert(s *source, at ast.Node, condition string) {
	place := s.fileSet.Position(at.Pos())
	line := fmt.Sprintf("#line %d %q\n_Static_assert(%s, %s);\n",
		place.Line, place.Filename, condition, strconv.Quote(condition))
	m.assertions = append(m.assertions, line)
}

var compilerError = regexp.MustCompile(`(?m)^.*\berror\b.*$`)

// headerProblems compiles the assertions for both processors. Away from a Mac it needs a folder of headers.
func (m *macChecker) headerProblems(headers string) {
	const includes = "#include <stddef.h>\n#include <fcntl.h>\n#include <libproc.h>\n#include <sys/proc.h>\n"
	for _, processor := range []string{"arm64", "x86_64"} {
		flags := []string{"-arch", processor}
		if runtime.GOOS != "darwin" {
			// Both of macOS's processors lay out these structures as 64-bit Linux does.
			flags = []string{
				"-isystem", headers, "-U__linux__", "-U__x86_64__", "-U__aarch64__",
				"-D__APPLE__", "-D__APPLE_CC__", "-D__MACH__", "-D__LITTLE_ENDIAN__", "-D__" + processor + "__",
			}
		}
		compiler := exec.Command("cc", append(flags, "-w", "-fsyntax-only", "-x", "c", "-")...)
		compiler.Stdin = strings.NewReader(includes + strings.Join(m.assertions, ""))
		if output, err := compiler.CombinedOutput(); err != nil {
			m.problems = append(m.problems, compilerError.FindAllString(string(output), -1)...)
			m.problems = append(m.problems, "the C compiler did not confirm libproc's layout: "+err.Error())
		}
	}
}
