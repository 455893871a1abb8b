package shell

import (
	"path"
	"slices"
	"strings"
)

// Write is a change that a command or a patch makes to a file.
type Write struct {
	Path string
	Kind WriteKind
	// Text is what is written, as far as the line spells it out.
	Text string
	// After is the line that Text follows, where a patch gives one.
	After string
}

// WriteKind is how a file changes.
type WriteKind int

// The kinds of write.
const (
	Replace WriteKind = iota
	Append
	Edit
	Remove
)

// Writes lists the changes made by the command's redirections, by the standard file tools and by apply_patch.
// Paths are resolved, and may be globs. Output sent to /dev/null or a terminal is left out.
func (c Command) Writes() []Write {
	var writes []Write
	for _, redirect := range c.Redirects {
		write := Write{Path: redirect.Path, Kind: kindOf(redirect.Append)}
		if redirect.Stdout {
			write.Text = c.output
		}
		writes = append(writes, write)
	}
	for _, write := range c.ownWrites() {
		if write.Path != "" {
			write.Path = c.Path(write.Path)
			writes = append(writes, write)
		}
	}
	kept := writes[:0]
	for _, write := range writes {
		if write.Kind == Remove || !isSink(write.Path) {
			kept = append(kept, write)
		}
	}
	return kept
}

var sinks = []string{"/dev/null", "/dev/stdout", "/dev/stderr", "/dev/tty"}

func isSink(file string) bool {
	return slices.Contains(sinks, file) || strings.HasPrefix(file, "/dev/fd/")
}

func kindOf(appends bool) WriteKind {
	if appends {
		return Append
	}
	return Replace
}

func (c Command) ownWrites() []Write {
	switch c.Name {
	case "tee":
		return each(c.Args.Operands(), kindOf(c.Args.Has("-a", "--append")), c.Input)
	case "rm", "unlink", "rmdir":
		return each(c.Args.Operands(), Remove, "")
	case "touch":
		return each(c.Args.Operands("-d", "-r", "-t"), Append, "")
	case "truncate", "shred":
		return each(c.Args.Operands("-s", "--size", "-r", "-n", "--iterations"), Replace, "")
	case "dd":
		return each(c.Args.Values("of"), Replace, c.Input)
	case "curl":
		return each(c.Args.Values("-o", "--output"), Replace, "")
	case "cp", "mv", "install", "ln":
		return c.copies()
	case "sed", "gsed", "perl":
		return c.inPlaceEdits()
	case "apply_patch", "applypatch":
		return Patch(c.Input + strings.Join(c.Args, "\n"))
	}
	return nil
}

func each(files []string, kind WriteKind, text string) []Write {
	writes := make([]Write, len(files))
	for i, file := range files {
		writes[i] = Write{Path: file, Kind: kind, Text: text}
	}
	return writes
}

// copies takes the destination for a folder only when the line shows that it is one.
func (c Command) copies() []Write {
	sources := c.Args.Operands("-t", "--target-directory", "-m", "-o", "-g", "-S")
	target := c.Args.Value("-t", "--target-directory")
	isFolder := target != ""
	if !isFolder {
		if len(sources) < 2 {
			return nil
		}
		sources, target = sources[:len(sources)-1], sources[len(sources)-1]
		isFolder = len(sources) > 1 || strings.HasSuffix(target, "/") || isDots(path.Base(target))
	}
	var writes []Write
	for _, source := range sources {
		if c.Name == "mv" {
			writes = append(writes, Write{Path: source, Kind: Remove})
		}
		if isFolder {
			writes = append(writes, Write{Path: path.Join(target, path.Base(source))})
		} else {
			writes = append(writes, Write{Path: target})
		}
	}
	return writes
}

func isDots(name string) bool { return name == "." || name == ".." }

func (c Command) inPlaceEdits() []Write {
	scriptOptions := []string{"-e", "--expression", "-f"}
	valued := scriptOptions
	if c.Name == "perl" {
		valued = slices.Concat(scriptOptions, []string{"-M", "-I"})
	}
	if !c.Args.Options(valued...).Has("-i", "--in-place") {
		return nil
	}
	scripts := c.Args.Values(scriptOptions...)
	files := c.Args.Operands(valued...)
	if len(files) > 0 && files[0] == "" {
		files = files[1:] // BSD sed's empty backup suffix
	}
	if len(scripts) == 0 && len(files) > 0 {
		files = files[1:]
	}
	return each(files, Edit, "")
}
