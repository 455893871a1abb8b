package shell

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

func (s *scope) lookup(name string) (values []string, set bool) {
	if position, err := strconv.Atoi(name); err == nil && position > 0 {
		if position > len(s.params) {
			return nil, false
		}
		return s.params[position-1 : position], true
	}
	switch name {
	case "PWD":
		return []string{resolve(s.dir, ".")}, true
	case "@", "*":
		return s.params, true
	case "0":
		return []string{cmp.Or(s.scriptName, Unknown)}, true
	case "$", "?", "!", "#", "RANDOM":
		return []string{Unknown}, true
	}
	values, set = s.vars[name]
	return values, set
}

func (s *scope) value(name string) string {
	values, _ := s.lookup(name)
	return strings.Join(values, " ")
}

func (w *walker) parameter(node *syntax.ParamExp, f frame) []string {
	if !w.descend(&f) {
		return []string{Unknown}
	}
	if !isSimple(node) {
		w.within(node, f.atMost(Hidden))
		return []string{Unknown}
	}
	values, set := f.lookup(node.Param.Value)
	if !w.spend(0, len(values)) {
		return []string{Unknown}
	}
	// The shell's own environment may hold another value.
	if node.Exp != nil && !set || node.Param.Value == "TMPDIR" {
		w.guessed = true
	}
	switch {
	case node.Exp != nil:
		return operate(node.Exp.Op, values, set, w.text(node.Exp.Word, f))
	case !set:
		return []string{Unset}
	}
	return values
}

// isSimple accepts $name and ${name[@]}, with or without an operator such as :- or %.
func isSimple(node *syntax.ParamExp) bool {
	if node.Index != nil {
		index, ok := node.Index.(*syntax.Word)
		if !ok || !slices.Contains([]string{"@", "*"}, index.Lit()) {
			return false
		}
	}
	transforms := node.Excl || node.Length || node.Slice != nil || node.Repl != nil || node.Modifiers != nil
	return node.Param != nil && !transforms
}

func operate(operator syntax.ParExpOperator, values []string, set bool, operand string) []string {
	value := strings.Join(values, " ")
	switch operator {
	case syntax.DefaultUnset, syntax.DefaultUnsetOrNull, syntax.AssignUnset, syntax.AssignUnsetOrNull:
		if value == "" || value == Unset {
			return []string{operand}
		}
		return values
	case syntax.ErrorUnset, syntax.ErrorUnsetOrNull:
		if value != "" {
			return []string{strings.ReplaceAll(value, Unset, Unknown)}
		}
	case syntax.RemSmallSuffix:
		if slash := strings.LastIndexByte(value, '/'); operand == "/*" && slash >= 0 {
			return []string{value[:slash]}
		}
		if set && !strings.ContainsAny(operand, "*?[") {
			return []string{strings.TrimSuffix(value, operand)}
		}
	}
	return []string{Unknown}
}

func (w *walker) assign(node *syntax.Assign, f frame) {
	if node.Name == nil || node.Naked {
		w.text(node.Value, f)
		return
	}
	name := node.Name.Value
	w.noteStateChange(f)
	if name == "HOME" || name == "CDPATH" {
		w.guessed = true
	}
	if node.Array == nil {
		value := w.text(node.Value, f)
		if node.Append {
			value = w.concat(f.value(name), value)
		}
		f.vars[name] = []string{value}
		return
	}
	var words []*syntax.Word
	for _, element := range node.Array.Elems {
		if element.Value != nil {
			words = append(words, element.Value)
		}
	}
	values := w.fields(words, f)
	if node.Append && w.spend(len(f.vars[name]), 0) {
		values = slices.Concat(f.vars[name], values)
	}
	f.vars[name] = values
}

// track applies a builtin's effect on the shell that runs it.
func (w *walker) track(c Command, f frame) {
	switch c.Name {
	case "cd", "pushd":
		f.changeDir(c)
	case "popd":
		if last := len(f.pushed) - 1; last >= 0 {
			f.dir, f.pushed = f.pushed[last], f.pushed[:last:last]
		}
	case "set":
		f.setOptions(c.Args)
	case "unset":
		for _, name := range c.Args.Operands() {
			f.vars[name] = []string{""}
		}
	case "read":
		f.read(c)
	case "mapfile", "readarray":
		for _, name := range c.Args.Operands("-d", "-n") {
			f.vars[name] = strings.Split(cmp.Or(strings.TrimSuffix(c.Input, "\n"), Unknown), "\n")
		}
	default:
		return
	}
	w.noteStateChange(f)
}

// read gives the first line of the input to one variable. How several would share it depends on IFS.
func (s *scope) read(c Command) {
	line, _, _ := strings.Cut(c.Input, "\n")
	names := c.Args.Operands("-d", "-n", "-p", "-t", "-u")
	// Of a line from git's list of untracked files, one of the variables gets the name.
	if len(names) != 1 && !strings.HasSuffix(line, Untracked) || line == "" {
		line = Unknown
	}
	for _, name := range names {
		s.vars[name] = []string{line}
	}
}

func (s *scope) changeDir(c Command) {
	target := s.value("HOME")
	if operands := c.Args.Operands(); len(operands) > 0 {
		target = operands[0]
	}
	if target == "-" {
		target = cmp.Or(s.value("OLDPWD"), Unknown)
	}
	if c.Name == "pushd" {
		s.pushed = append(s.pushed, s.dir)
	}
	s.vars["OLDPWD"] = []string{s.value("PWD")}
	s.dir = resolve(s.dir, target)
}

// setOptions reads the arguments of set, or a shell's own options.
func (s *scope) setOptions(args Args) {
	for i, arg := range args {
		switch {
		case arg == "--":
			s.params = args[i+1:]
			return
		case arg == "pipefail" && i > 0:
			s.pipefail = isShort(args[i-1])
		case arg == "errexit" && i > 0:
			s.errexit = isShort(args[i-1])
		case (isShort(arg) || strings.HasPrefix(arg, "+")) && strings.Contains(arg, "e"):
			s.errexit = isShort(arg)
		}
	}
}
