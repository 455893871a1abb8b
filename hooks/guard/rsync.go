package guard

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"telltale/internal/shell"
)

var rsyncValued = []string{
	"-e", "--rsh", "--exclude", "--include", "--exclude-from", "--include-from", "-f", "--filter", "--rsync-path",
	"--port", "--files-from", "--chmod", "--chown", "--bwlimit", "--timeout", "--log-file", "--out-format", "--info",
	"--link-dest", "--copy-dest", "--compare-dest", "--backup-dir", "--suffix", "--partial-dir", "-T", "--temp-dir",
	"--max-size", "--min-size", "--max-delete", "--password-file", "--compress-level",
}

// judgeMirror judges the folders from which rsync --delete removes whatever the source lacks.
func (j *judge) judgeMirror(c shell.Command) {
	options, operands := c.Args.Options(rsyncValued...), c.Args.Operands(rsyncValued...)
	deletes := slices.ContainsFunc(options, func(option string) bool { return matchesAny(option, "--del", "--delete*") })
	if !deletes || options.Has("-n", "--list-only") || len(operands) < 2 {
		return
	}
	sources, destination := operands[:len(operands)-1], operands[len(operands)-1]
	remotePath, isRemote := cutHost(destination)
	for _, source := range sources {
		source, _ = cutHost(source)
		contents := "/*"
		if !strings.HasSuffix(source, "/") {
			contents = "/" + path.Base(source) + "/*"
		}
		if isRemote {
			j.judgeRemoteMirror(remotePath, contents)
		} else {
			j.judgeRemoval(c, destination+contents, true)
		}
	}
}

// cutHost gives the path of an operand such as user@host:path or [::1]:path. A local operand is its own path.
func cutHost(operand string) (file string, isRemote bool) {
	host, file, isRemote := strings.Cut(operand, "]:")
	if !isRemote {
		host, file, isRemote = strings.Cut(operand, ":")
	}
	if !isRemote || strings.Contains(host, "/") {
		return operand, false
	}
	return file, true
}

// judgeRemoteMirror stops only a mirror onto the root, a home or one of the system's top folders.
// Deploying to a folder further down, such as /var/www, is what rsync is for.
func (j *judge) judgeRemoteMirror(destination, contents string) {
	// These forms name a daemon's module, whose folder is not known.
	if strings.HasPrefix(destination, ":") || strings.HasPrefix(destination, "//") {
		return
	}
	subject := path.Clean(cmp.Or(destination, "~")+contents) + " on the other machine"
	if rule := j.remoteMirror(destination, contents); rule != nil {
		j.hit(rule, subject)
	} else if j.remoteMirror(strings.ReplaceAll(destination, shell.Unset, ""), contents) != nil {
		j.hit(&emptyVariable, subject)
	}
}

func (j *judge) remoteMirror(destination, contents string) *Rule {
	folder := destination
	if !path.IsAbs(folder) {
		// The remote user's home stands where ours does.
		first, rest, _ := strings.Cut(folder, "/")
		if matchesAny(first, "~*", "$HOME", "${HOME}") {
			folder = rest
		}
		folder = j.shell.Home + "/" + folder
	}
	t := j.target(folder + contents)
	rule := j.deletion(t)
	if rule == &deleteRoot || rule == &deleteHome || rule == &deleteSystem && j.isSystemRoot(t) {
		return rule
	}
	return nil
}
