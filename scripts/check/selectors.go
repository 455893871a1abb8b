package main

import (
	"fmt"
	"go/ast"
	"go/constant"
	"go/types"
	"maps"
	"regexp"
	"slices"
	"strings"
)

const (
	applePackage = module + "/ui/internal/apple"
	objcPackage  = "github.com/ebitengine/purego/objc"
	tableFile    = "scripts/check/selectors.txt"
)

// selectorTable is what tableFile says.
type selectorTable struct {
	// selectors lists each class's, with their "+" or "-".
	selectors map[string][]string
	// receivers has the class of some Go expressions.
	receivers   map[string]string
	unpublished map[string]bool
	// used has each entry that the source needs.
	used map[entry]bool
}

type entry struct{ class, selector string }

func parseTable(text string) *selectorTable {
	t := &selectorTable{map[string][]string{}, map[string]string{}, map[string]bool{}, map[entry]bool{}}
	for line := range strings.Lines(text) {
		words := strings.Fields(line)
		if len(words) == 0 || strings.HasPrefix(line, "#") {
			continue
		}
		class := words[0]
		for _, word := range words[1:] {
			switch word[0] {
			case '!':
				t.unpublished[class] = true
			case '=':
				t.receivers[word[1:]] = class
			default:
				t.selectors[class] = append(t.selectors[class], word)
			}
		}
	}
	return t
}

// tableProblems holds the table against the typings. Call it after the source has been read.
func (m *macChecker) tableProblems() {
	for class, selectors := range m.table.selectors {
		for _, selector := range selectors {
			_, published := m.typings.find(class, selector)
			if !m.table.unpublished[class] && (!published || m.typings.classes[class] == nil) {
				m.problems = append(m.problems, fmt.Sprintf("%s: macOS has no %s %s", tableFile, class, selector))
			}
			if !m.table.used[entry{class, selector}] {
				m.problems = append(m.problems, fmt.Sprintf("%s: nothing uses %s %s", tableFile, class, selector))
			}
		}
	}
}

// callee names the function that a call is to, with its package's path.
func (s *source) callee(call *ast.CallExpr) string {
	function := call.Fun
	if generic, ok := function.(*ast.IndexExpr); ok {
		function = generic.X
	}
	if qualified, ok := function.(*ast.SelectorExpr); ok {
		function = qualified.Sel
	}
	name, _ := function.(*ast.Ident)
	if object := s.info.Uses[name]; object != nil && object.Pkg() != nil {
		return object.Pkg().Path() + "." + object.Name()
	}
	return ""
}

// text is the value of a constant string.
func (s *source) text(expr ast.Expr) (string, bool) {
	value := s.info.Types[expr].Value
	if value == nil || value.Kind() != constant.String {
		return "", false
	}
	return constant.StringVal(value), true
}

func (m *macChecker) checkCall(s *source, call *ast.CallExpr) {
	callee := s.callee(call)
	isMessage := callee == applePackage+".Send" || callee == applePackage+".Ask"
	isClass := callee == applePackage+".Class" || callee == objcPackage+".GetClass"
	if !isMessage && !isClass && callee != objcPackage+".RegisterName" {
		return
	}
	argument := call.Args[0]
	if isMessage {
		argument = call.Args[1]
	}
	name, isConstant := s.text(argument)
	switch {
	case !isConstant && s.path == applePackage: // It passes on what its callers wrote.
	case !isConstant:
		m.report(s, call, "a selector or a class's name must be a constant")
	case isMessage:
		m.checkMessage(s, call, name)
	case isClass:
		if m.typings.classes[name] == nil && !m.table.unpublished[name] {
			m.report(s, call, "macOS has no class "+name)
		}
	default:
		if !m.use(slices.Collect(maps.Keys(m.table.selectors)), "-"+name) {
			m.report(s, call, "-"+name+" is missing from "+tableFile)
		}
	}
}

func (m *macChecker) checkMessage(s *source, call *ast.CallExpr, selector string) {
	class, kind := m.classOf(s, call.Args[0])
	switch arguments := len(call.Args) - 2; {
	case class == "":
		m.report(s, call, "the class of "+types.ExprString(call.Args[0])+" is missing from "+tableFile)
	case !m.use(m.typings.lineage(class), kind+selector):
		m.report(s, call, class+" "+kind+selector+" is missing from "+tableFile)
	case arguments != strings.Count(selector, ":"):
		m.report(s, call, fmt.Sprintf("%s is sent with %d arguments", selector, arguments))
	}
	for _, argument := range call.Args[2:] {
		if literal, ok := argument.(*ast.BasicLit); ok && literal.Value != "0" {
			m.report(s, call, literal.Value+" must be a named constant, so that it can be looked up")
		}
	}
}

// use marks the first of the classes that the table gives the selector, and reports whether there is one.
func (m *macChecker) use(classes []string, selector string) bool {
	for _, class := range classes {
		if slices.Contains(m.table.selectors[class], selector) {
			m.table.used[entry{class, selector}] = true
			return true
		}
	}
	return false
}

var leadingWord = regexp.MustCompile(`^\w*`)

// classOf works out a receiver's class. The kind is "+" for the class itself and "-" for an instance.
func (m *macChecker) classOf(s *source, receiver ast.Expr) (class, kind string) {
	if name, ok := receiver.(*ast.Ident); ok && s.definitions[s.info.Uses[name]] != nil {
		return m.classOf(s, s.definitions[s.info.Uses[name]])
	}
	call, ok := receiver.(*ast.CallExpr)
	if !ok {
		return m.table.receivers[types.ExprString(receiver)], "-"
	}
	switch s.callee(call) {
	case applePackage + ".Class":
		class, _ = s.text(call.Args[0])
		return class, "+"
	case objcPackage + ".RegisterClass":
		return "NSObject", "+"
	case objcPackage + ".ID":
		return m.classOf(s, call.Args[0])
	case applePackage + ".Send":
		class, kind = m.classOf(s, call.Args[0])
		selector, _ := s.text(call.Args[1])
		found, _ := m.typings.find(class, kind+selector)
		if result := leadingWord.FindString(found.result); result != "this" && result != "InstanceType" {
			class = m.typings.lineage(result)[0]
		}
		return class, "-"
	default:
		return m.table.receivers[types.ExprString(receiver)], "-"
	}
}
