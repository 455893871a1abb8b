package shell

import (
	"slices"
	"strings"
)

// Args are a command's arguments. Its methods follow the usual conventions:
// short options cluster, long ones take "=value", and "--" ends the options.
type Args []string

// Has reports whether any of the options is given.
func (a Args) Has(options ...string) bool {
	for _, arg := range a {
		if arg == "--" {
			break
		}
		name, _, _ := strings.Cut(arg, "=")
		for _, option := range options {
			if arg == option || name == option || inCluster(arg, option) {
				return true
			}
		}
	}
	return false
}

func inCluster(arg, option string) bool {
	if len(option) != 2 || !isShort(arg) {
		return false
	}
	// The options for IPv4 and IPv6 may lead a cluster. Any other digit starts a value.
	letters := arg[1:]
	if len(letters) > 1 && (letters[0] == '4' || letters[0] == '6') {
		letters = letters[1:]
	}
	if end := strings.IndexFunc(letters, func(r rune) bool { return !isLetter(r) }); end >= 0 {
		letters = letters[:end]
	}
	return strings.Contains(letters, option[1:])
}

// Value returns the value of the first of the options to be given, or "".
func (a Args) Value(options ...string) string {
	if values := a.Values(options...); len(values) > 0 {
		return values[0]
	}
	return ""
}

// Values returns every value given to any of the options.
func (a Args) Values(options ...string) []string {
	var values []string
	for i, arg := range a {
		if takesNext(arg, options) && i+1 < len(a) {
			values = append(values, a[i+1])
		} else if name, value, ok := strings.Cut(arg, "="); ok && slices.Contains(options, name) {
			values = append(values, value)
		} else if len(arg) > 2 && isShort(arg) && slices.Contains(options, arg[:2]) {
			values = append(values, arg[2:])
		}
	}
	return values
}

// Operands returns what is neither an option nor the value of one of the valued options.
func (a Args) Operands(valued ...string) []string {
	var operands []string
	for i := 0; i < len(a); i++ {
		switch {
		case a[i] == "--":
			return append(operands, a[i+1:]...)
		case takesNext(a[i], valued):
			i++
		case !isOption(a[i]):
			operands = append(operands, a[i])
		}
	}
	return operands
}

// Detach writes -uroot as -u root, and -qbfix as -qb fix, so that the letters of a value are not taken for options.
func (a Args) Detach(valued ...string) Args {
	var detached Args
	for i := 0; i < len(a); i++ {
		arg := a[i]
		if arg == "--" {
			return append(detached, a[i:]...)
		}
		end := firstValued(arg, valued) + 1
		switch {
		case takesNext(arg, valued) && i+1 < len(a):
			detached = append(detached, arg, a[i+1])
			i++
		case end > 0 && end < len(arg):
			detached = append(detached, arg[:end], strings.TrimPrefix(arg[end:], "="))
		default:
			detached = append(detached, arg)
		}
	}
	return detached
}

// Options returns the options alone, without the operands and the values of the valued ones.
func (a Args) Options(valued ...string) Args {
	var options Args
	a = a.Detach(valued...)
	for i := 0; i < len(a) && a[i] != "--"; i++ {
		if isOption(a[i]) {
			options = append(options, a[i])
		}
		if takesNext(a[i], valued) {
			i++
		}
	}
	return options
}

// CutAtDashes gives the arguments before the first "--", and those after it. With none, all are before.
func (a Args) CutAtDashes() (before, after Args, found bool) {
	at := slices.Index(a, "--")
	if at < 0 {
		return a, nil, false
	}
	return a[:at], a[at+1:], true
}

// split cuts the arguments where the leading options end.
func (a Args) split(valued ...string) (options, rest Args) {
	for i := 0; i < len(a); i++ {
		switch {
		case a[i] == "--":
			return a[:i], a[i+1:]
		case takesNext(a[i], valued):
			i++
		case !isOption(a[i]) && !isShellSwitch(a[i]):
			return a[:i], a[i:]
		}
	}
	return a, nil
}

// takesNext reports whether arg is a valued option, or a cluster whose first valued option is its last letter.
func takesNext(arg string, valued []string) bool {
	return slices.Contains(valued, arg) || isShort(arg) && firstValued(arg, valued) == len(arg)-1
}

// firstValued finds the first letter in a cluster of short options that takes a value, or gives -1.
func firstValued(arg string, valued []string) int {
	if !isShort(arg) {
		return -1
	}
	for i := 1; i < len(arg); i++ {
		// The zero is the option of xargs.
		if !isLetter(rune(arg[i])) && arg[i] != '0' {
			break
		}
		if slices.Contains(valued, "-"+arg[i:i+1]) {
			return i
		}
	}
	return -1
}

// isShellSwitch recognises a shell's option that is turned off, with a plus.
func isShellSwitch(arg string) bool { return arg == "+e" || arg == "+u" || arg == "+x" }

func isOption(arg string) bool { return len(arg) > 1 && arg[0] == '-' }
func isShort(arg string) bool  { return isOption(arg) && arg[1] != '-' }
func isLetter(r rune) bool     { return 'a' <= r && r <= 'z' || 'A' <= r && r <= 'Z' }
