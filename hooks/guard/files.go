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
		j.judgeMirror(c)
	case "mv":
		j.judgeMove(c)
	case "chmod", "chown", "chgrp":
		j.judgePermissions(c)
	}
	for _, write := range c.Writes() {
		j.judgeWrite(write, c.Remote)
	}
	if !c.Remote {
		j.judgeOwnFiles(c)
	}
}

func (j *judge) judgeRemovals(c shell.Command, operands []string, recursive bool) {
	for _, operand := range operands {
		if strings.HasSuffix(operand, shell.Untracked) {
			j.judgeUntrackedRemoval(c, path.Dir(operand))
		} else if operand != "" {
			j.judgeRemoval(c, operand, recursive)
		}
	}
}

// judgeUntrackedRemoval takes removing all that git lists as untracked for git clean by another name.
func (j *judge) judgeUntrackedRemoval(c shell.Command, folder string) {
	if !isDisposable(path.Base(folder)) && !j.isScratchClone(c.Dir) {
		j.hit(&gitClean, "")
	}
}

func (j *judge) judgeRemoval(c shell.Command, operand string, recursive bool) {
	file := c.Path(operand)
	t := j.target(file)
	isOneFile := !t.sweeps && t.picks == "" && !j.reachesHistory(t)
	if !recursive && (isOneFile || j.isToolState(t)) {
		return
	}
	rule := j.deletion(t)
	switch {
	case c.Remote:
		// Nothing is known of the projects on that machine.
		if slices.Contains([]*Rule{&deleteRoot, &deleteHome, &deleteSystem}, rule) {
			j.hit(rule, file)
		}
	case j.isRuinousWhenEmpty(c, operand):
		j.hit(&emptyVariable, file)
	case rule == nil && c.Name != "rsync":
		j.suspectDeletion(c, operand, recursive)
	default:
		j.hit(rule, file)
	}
}

// isRuinousWhenEmpty spots "$DIR"/* and "cd $DIR && rm -rf *". Variables do not
// last from one of an agent's commands to the next, so an unset one is likely empty.
func (j *judge) isRuinousWhenEmpty(c shell.Command, operand string) bool {
	if !strings.Contains(c.Dir+operand, shell.Unset) || operand == shell.Unset {
		return false
	}
	if c.Dir == shell.Unset {
		c.Dir = j.shell.Home
	}
	t := j.target(c.Path(strings.ReplaceAll(operand, shell.Unset, "")))
	return t.picks == "" && (t.covers(j.home) || t.covers(j.project))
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
	return (t.coversAny(systemFolders) || t.coversAny(vitalFolders)) && !t.insideAny(tempFolders)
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
		isVital := isOneOf(t.path, "/", "/etc", "/usr", "/var") ||
			slices.Contains(vitalFolders, t.path) || slices.Contains(vitalFiles, t.path)
		switch {
		case isVital, whole && j.isShared(t):
			j.hit(&permissions, file)
		case whole && t.covers(j.project) && isOneOf(operands[0], "777", "0777", "000", "0000", "a+rwx", "a-rwx"):
			j.hit(&projectModes, file)
		case within(t.path, j.telltale):
			j.hit(&ownSettings, file)
		}
	}
}

// isShared leaves out Homebrew's folders, whose manual has users take them over.
func (j *judge) isShared(t target) bool {
	if t.covers(j.home) {
		return true
	}
	if within(t.path, j.project) || within(t.path, j.home) || t.path == "/opt/homebrew" {
		return false
	}
	return j.isSystemRoot(t) || t.coversAny(homeFolders) || isOneOf(t.path, "/usr/share", "/var/lib")
}

// harmsSystem lets a program be installed among the system's, and a line be added to hosts.
func harmsSystem(file string, kind shell.WriteKind) bool {
	if slices.Contains(vitalFiles, file) {
		return true
	}
	switch kind {
	case shell.Remove:
		return slices.Contains(amendableFiles, file) || withinAny(file, vitalFolders)
	case shell.Replace:
		return slices.Contains(amendableFiles, file) || within(file, "/boot")
	default:
		return false
	}
}

// judgeWrite judges a change to one file.
func (j *judge) judgeWrite(write shell.Write, remote bool) {
	file := j.normalise(write.Path)
	loses := write.Kind == shell.Replace || write.Kind == shell.Remove
	switch {
	case matchesAny(file, disks...):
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
	return inside(file, j.home) && matchesAny(file[len(j.home)+1:], personalFiles...) && !strings.HasSuffix(file, ".pub")
}
