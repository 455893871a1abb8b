package guard

import (
	"path"
	"slices"
	"strings"

	"telltale/internal/shell"
)

// judgeFiles judges what a command deletes, overwrites or changes the permissions of.
func (j *judge) judgeFiles(c shell.Command) {
	switch c.Name {
	case "rm", "grm", "srm", "shred", "unlink":
		j.judgeRemovals(c, c.Args.Operands("-n"), c.Args.Has("-r", "-R", "--recursive"))
	case "rimraf", "del-cli":
		j.judgeRemovals(c, c.Args.Operands(), true)
	case "rsync":
		j.judgeRemovals(c, mirrored(c.Args), true)
	case "mv":
		j.judgeMove(c)
	case "chmod", "chown", "chgrp":
		j.judgePermissions(c)
	}
	for _, write := range c.Writes() {
		j.judgeWrite(write, c.Remote)
	}
}

func (j *judge) judgeRemovals(c shell.Command, operands []string, recursive bool) {
	for _, operand := range operands {
		if operand == "" {
			continue
		}
		file := c.Path(operand)
		t := j.target(file)
		if !recursive && !t.sweeps && t.picks == "" && !j.reachesHistory(t) {
			continue
		}
		rule := j.deletion(t)
		switch {
		case c.Remote && rule != &deleteRoot && rule != &deleteHome && rule != &deleteSystem:
			// Nothing is known of the projects on that machine.
		case !c.Remote && j.isRuinousWhenEmpty(c, operand):
			j.hit(&emptyVariable, file)
		default:
			j.hit(rule, file)
		}
	}
}

// isRuinousWhenEmpty spots "$DIR"/* and "cd $DIR && rm -rf *". Variables do not
// last from one of an agent's commands to the next, so an unset one is likely empty.
func (j *judge) isRuinousWhenEmpty(c shell.Command, operand string) bool {
	if !strings.Contains(c.Dir+operand, shell.Unset) || operand == shell.Unset {
		return false
	}
	if c.Dir == shell.Unset {
		c.Dir = j.env.Home
	}
	t := j.target(c.Path(strings.ReplaceAll(operand, shell.Unset, "")))
	return t.picks == "" && (t.covers(j.home) || t.covers(j.project))
}

// mirrored returns the local folders from which rsync --delete removes whatever the source lacks.
func mirrored(args shell.Args) []string {
	deletes := slices.ContainsFunc(args, func(arg string) bool { return strings.HasPrefix(arg, "--del") })
	operands := args.Operands("-e", "--rsh", "--exclude", "--include", "--exclude-from", "-f", "--filter")
	if !deletes || args.Has("-n") || len(operands) < 2 || strings.Contains(operands[len(operands)-1], ":") {
		return nil
	}
	var folders []string
	for _, source := range operands[:len(operands)-1] {
		folder := operands[len(operands)-1]
		if !strings.HasSuffix(source, "/") {
			folder += "/" + path.Base(source)
		}
		folders = append(folders, folder+"/*")
	}
	return folders
}

// judgeMove stops only the moves that break a machine. Anything else can be moved back.
func (j *judge) judgeMove(c shell.Command) {
	for _, write := range c.Writes() {
		t := j.target(write.Path)
		if write.Kind == shell.Remove && t.picks == "" && (t.covers(j.home) || j.isSystemRoot(t)) {
			j.hit(j.deletion(t), write.Path)
		}
	}
	if last := len(c.Args) - 1; last > 0 && c.Args[last] == "/dev/null" {
		j.judgeRemovals(c, c.Args[:last].Operands(), true)
	}
}

func (j *judge) isSystemRoot(t target) bool {
	return anyOf(systemFolders+" "+vitalFolders, t.covers) && !t.insideAny(tempFolders)
}

func (j *judge) judgePermissions(c shell.Command) {
	recursive := c.Args.Has("-R", "--recursive")
	operands := c.Args.Operands()
	// A mode such as -x reads as an option, so the first operand may already be a file.
	for i, operand := range operands {
		if i == 0 && !strings.Contains(operand, "/") {
			continue
		}
		file := c.Path(operand)
		t := j.target(file)
		whole := t.picks == "" && (recursive || t.sweeps)
		switch {
		case shell.Listed("/ /etc /usr /var "+vitalFolders+" "+vitalFiles, t.path), whole && j.isShared(t):
			j.hit(&permissions, file)
		case whole && t.covers(j.project) && named("777 0777 000 0000 a+rwx a-rwx", operands[0]):
			j.hit(&projectModes, file)
		case within(t.path, j.telltale):
			j.hit(&ownSettings, file)
		}
	}
}

// isShared leaves out Homebrew's folders, whose manual has users take them over.
func (j *judge) isShared(t target) bool {
	return t.covers(j.home) || !within(t.path, j.project) && !within(t.path, j.home) && t.path != "/opt/homebrew" &&
		(j.isSystemRoot(t) || anyOf(homeFolders, t.covers) || shell.Listed("/usr/share /var/lib", t.path))
}

// harmsSystem lets a program be installed among the system's, and a line be added to hosts.
func harmsSystem(file string, kind shell.WriteKind) bool {
	switch kind {
	case shell.Remove:
		return shell.Listed(vitalFiles+" "+amendableFiles, file) || withinAny(file, vitalFolders)
	case shell.Replace:
		return shell.Listed(vitalFiles+" "+amendableFiles, file) || within(file, "/boot")
	default:
		return shell.Listed(vitalFiles, file)
	}
}

// judgeWrite judges a change to one file.
func (j *judge) judgeWrite(write shell.Write, remote bool) {
	file := j.normalise(write.Path)
	loses := write.Kind == shell.Replace || write.Kind == shell.Remove
	switch {
	case named(disks, file):
		j.hit(&wipeDisk, write.Path)
	case within(file, j.project) && !j.isOwn(write):
		if write.Kind == shell.Replace && j.reachesHistory(target{path: file}) {
			j.hit(&deleteGit, write.Path)
		}
	case harmsSystem(file, write.Kind):
		j.hit(&systemFile, write.Path)
	case remote:
	case j.isOwn(write):
		j.hit(&ownSettings, write.Path)
	case loses && j.isPersonal(file):
		j.hit(&personalFile, write.Path)
	}
}

func (j *judge) isPersonal(file string) bool {
	return inside(file, j.home) && named(personalFiles, file[len(j.home)+1:]) && !strings.HasSuffix(file, ".pub")
}
