package main

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
)

// typings are macOS's interfaces, as NativeScript's TypeScript declarations give them.
type typings struct {
	classes map[string]*class
	// values has each enum's members, as "Enum.Member".
	values map[string]int64
	// constants has the names of the other constants. Their values are not published.
	constants map[string]bool
	// functions has each C function's number of parameters.
	functions map[string]int
}

// A class is an Objective-C class or protocol.
type class struct {
	parent string
	// methods are keyed by "+" or "-" and the selector in camel case, as in "-initWithRectOptions".
	methods map[string]method
}

type method struct {
	parameters int
	result     string
}

var (
	classLine    = regexp.MustCompile(`^declare (?:class|interface) (\w+)(?:<[^>]*>)?(?: extends (\w+))?`)
	enumLine     = regexp.MustCompile(`^declare const (\w+): \{$`)
	constantLine = regexp.MustCompile(`^declare const (\w+):`)
	functionLine = regexp.MustCompile(`^declare function (\w+)(\(.*)`)
	memberLine   = regexp.MustCompile(`^  (static )?(readonly )?(?:(get|set) )?(\w+)\??(.*)`)
	valueLine    = regexp.MustCompile(`^  (\w+): (-?\d+),$`)
)

// frameworks are those that Telltale calls.
var frameworks = []string{
	"Runtime", "Foundation", "AppKit", "QuartzCore", "UserNotifications",
	"ApplicationServices", "Carbon", "CoreFoundation", "CoreGraphics", "CoreServices",
}

func readTypings(dir string) (*typings, error) {
	t := &typings{
		classes:   map[string]*class{},
		values:    map[string]int64{},
		constants: map[string]bool{},
		functions: map[string]int{},
	}
	for _, framework := range frameworks {
		text, err := os.ReadFile(filepath.Join(dir, framework+".d.ts"))
		if err != nil {
			return nil, fmt.Errorf("cannot read the typings: %w", err)
		}
		t.add(string(text))
	}
	return t, nil
}

func (t *typings) add(text string) {
	var inClass *class
	var inEnum string
	for line := range strings.SplitSeq(text, "\n") {
		switch {
		case strings.HasPrefix(line, "declare "):
			inClass, inEnum = t.declare(line)
		case inClass != nil:
			inClass.addMember(line)
		case inEnum != "":
			if found := valueLine.FindStringSubmatch(line); found != nil {
				t.values[inEnum+"."+found[1]], _ = strconv.ParseInt(found[2], 10, 64) // Too large a one matches nothing.
			}
		}
	}
}

// declare reads a line at the top level, and returns the class or the enum that it opens.
func (t *typings) declare(line string) (opened *class, enum string) {
	if found := classLine.FindStringSubmatch(line); found != nil {
		// A protocol is declared twice: as an interface, and then as an empty class.
		if t.classes[found[1]] == nil {
			t.classes[found[1]] = &class{parent: found[2], methods: map[string]method{}}
		}
		return t.classes[found[1]], ""
	}
	if found := enumLine.FindStringSubmatch(line); found != nil {
		return nil, found[1]
	}
	if found := constantLine.FindStringSubmatch(line); found != nil {
		t.constants[found[1]] = true
	}
	if found := functionLine.FindStringSubmatch(line); found != nil {
		t.functions[found[1]] = readSignature(found[2]).parameters
	}
	return nil, ""
}

func (c *class) addMember(line string) {
	found := memberLine.FindStringSubmatch(line)
	if found == nil {
		return
	}
	kind, readOnly, accessor, name, rest := "-", found[2] != "", found[3], found[4], found[5]
	if found[1] != "" {
		kind = "+"
	}
	result, isProperty := strings.CutPrefix(rest, ": ")
	switch {
	case accessor == "set":
		c.methods[kind+"set"+capital(name)] = method{parameters: 1}
	case !isProperty:
		c.methods[kind+name] = readSignature(rest)
	default:
		c.methods[kind+name] = method{result: result}
		if !readOnly {
			c.methods[kind+"set"+capital(name)] = method{parameters: 1}
		}
	}
}

// readSignature reads the text after a method's name, such as "<T>(this: T, a: (x: X) => void): R;".
func readSignature(text string) method {
	var outer strings.Builder // The text less all that is nested deeper than the parameters.
	var open []rune
	for _, r := range strings.ReplaceAll(text, "=>", "") {
		switch {
		case strings.ContainsRune("(<[{", r):
			open = append(open, r)
		case strings.ContainsRune(")>]}", r) && len(open) > 0:
			open = open[:len(open)-1]
			if len(open) == 0 && r == ')' {
				outer.WriteRune(r)
			}
		case len(open) == 0, len(open) == 1 && open[0] == '(':
			outer.WriteRune(r)
		}
	}
	parameters, result, _ := strings.Cut(outer.String(), "): ")
	count := strings.Count(parameters, ":")
	if strings.HasPrefix(parameters, "this:") {
		count--
	}
	return method{parameters: count, result: result}
}

// lineage lists a class and its ancestors. Whatever is not a known class is an NSObject.
func (t *typings) lineage(name string) []string {
	var names []string
	for ; t.classes[name] != nil && name != "NSObject"; name = t.classes[name].parent {
		names = append(names, name)
	}
	return append(names, "NSObject")
}

// find looks up a selector, with its "+" or "-", in a class and its ancestors.
func (t *typings) find(className, selector string) (method, bool) {
	parts := strings.Split(selector[1:], ":")
	for i := 1; i < len(parts); i++ {
		parts[i] = capital(parts[i])
	}
	name := strings.Join(parts, "")
	for _, ancestor := range t.lineage(className) {
		methods := t.classes[ancestor].methods
		// A property named "active" whose getter is isActive has no selector "active".
		_, renamed := methods[selector[:1]+"is"+capital(name)]
		if m, found := methods[selector[:1]+name]; found && m.parameters == len(parts)-1 {
			return m, !renamed || m.result != "boolean;"
		}
	}
	return method{}, false
}

func capital(word string) string {
	if word == "" {
		return ""
	}
	return strings.ToUpper(word[:1]) + word[1:]
}
