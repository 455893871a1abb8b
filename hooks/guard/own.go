package guard

import (
	"os"
	"path"
	"slices"
	"strings"

	"telltale/hooks/guard/allow"
	"telltale/internal/home"
	"telltale/internal/shell"
)

// machinesFile, in Telltale's home, holds commands that the monitor runs outside the guard.
const machinesFile = "machines.json"

// isOwn reports whether a write could change Telltale's settings or unhook it.
func (e environment) isOwn(write shell.Write) bool {
	if e.isOwnPath(write) {
		return true
	}
	// A link that is on the disk already can lead there under any name. Removing one leaves what it leads to.
	folder, name := path.Split(write.Path)
	linked := path.Join(home.Resolve(folder), name)
	if write.Kind != shell.Remove {
		linked = linkTarget(linked)
	}
	if linked == write.Path || !path.IsAbs(linked) {
		return false
	}
	write.Path = linked
	return e.isOwnPath(write)
}

func (e environment) isOwnPath(write shell.Write) bool {
	t := e.target(write.Path)
	removes := func(file string) bool {
		return write.Kind == shell.Remove && t.picks == "" && t.covers(file) && !t.covers(e.home)
	}
	if e.inOwnHome(t) || removes(e.telltale) {
		return true
	}
	// The folder may be in a variable, such as TELLTALE_HOME.
	if !shell.Known(t.path) && isOneOf(path.Base(t.path), allow.FileName, machinesFile) {
		return true
	}
	if slices.ContainsFunc(e.hookFiles, func(file string) bool { return t.path == file || removes(file) }) {
		return true
	}
	return e.unhooksProject(t, write)
}

// inOwnHome reports whether a path or a pattern leads into Telltale's home.
func (e environment) inOwnHome(t target) bool {
	if within(t.path, e.telltale) {
		return true
	}
	depth := strings.Count(e.telltale, "/") + 1
	names := strings.SplitN(t.path, "/", depth+1)
	return len(names) > depth && target{path: strings.Join(names[:depth], "/")}.covers(e.telltale)
}

// unhooksProject takes a project's own agent settings for everyday files,
// unless our hooks are in them or are being turned off.
func (e environment) unhooksProject(t target, write shell.Write) bool {
	for _, agent := range e.agents {
		if path.Base(path.Dir(t.path)) != agent.ProjectFolder || !slices.Contains(agent.HookFiles, path.Base(t.path)) {
			continue
		}
		disables := func(key string) bool { return strings.Contains(write.Text, key) }
		return slices.ContainsFunc(agent.DisablingKeys, disables) || strings.Contains(contents(write.Path), "/bin/telltale")
	}
	return false
}

var (
	// otherWriters can change the files that they are given, in ways that shell.Command.Writes does not follow.
	otherWriters = []string{
		"ln", "link", "sponge", "ed", "ex", "vi", "vim", "nvim", "nano", "emacs", "patch", "yq", "sd", "wget", "tar",
		"unzip", "gunzip", "ditto", "git", "chflags", "chattr", "mount",
	}
	interpreters = []string{"python*", "node", "deno", "bun", "perl", "ruby", "php", "lua", "osascript", "awk", "gawk"}
)

// judgeOwnFiles covers the less direct ways in which an agent might allow itself something.
func (j *judge) judgeOwnFiles(c shell.Command) {
	var files []string
	switch operands := c.Args.Operands("-m", "--message"); {
	case slices.Contains(otherWriters, c.Name):
		files = slices.Concat(operands, c.Args.Values("-O", "-C", "--directory", "--output-document"), []string{"."})
	case isOneOf(c.Name, "rsync", "scp", "cp", "mv") && len(operands) > 1:
		files = operands[len(operands)-1:]
		// Copying a folder of the same name next to the home fills it too.
		for _, source := range operands[:len(operands)-1] {
			files = append(files, path.Join(files[0], path.Base(source)))
		}
	case matchesAny(c.Name, interpreters...):
		script := strings.ToLower(strings.Join(c.Args, " ") + c.Input)
		namesHome := strings.Contains(script, path.Base(j.telltale)) || strings.Contains(script, "telltale_home")
		names := func(file string) bool { return strings.Contains(script, file) }
		if namesHome && slices.ContainsFunc([]string{allow.FileName, machinesFile, "settings.json"}, names) {
			j.hit(&ownSettings, "")
		}
	}
	for _, file := range files {
		if j.inOwnHome(j.target(c.Path(file))) {
			j.hit(&ownSettings, c.Path(file))
		}
	}
}

// linkTarget follows a link even to a file that does not exist yet, which writing to the link would create.
func linkTarget(file string) string {
	target, err := os.Readlink(file)
	if err != nil {
		return file
	}
	if !path.IsAbs(target) {
		target = path.Join(path.Dir(file), target)
	}
	return home.Resolve(path.Join(home.Resolve(path.Dir(target)), path.Base(target)))
}
