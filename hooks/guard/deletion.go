package guard

import (
	"path"
	"strings"

	"telltale/internal/shell"
)

// deletion returns the rule that deleting a whole tree breaks, or nil.
func (s Scene) deletion(t target) *Rule {
	switch {
	case !path.IsAbs(t.path):
		return nil
	case t.path == "/":
		return &deleteRoot
	case t.picks != "":
		return s.search(t)
	case t.covers(s.home):
		return &deleteHome
	case t.covers(s.project):
		return &deleteProject
	case s.reachesHistory(t):
		return &deleteGit
	case inside(t.path, s.project):
		return nil
	}
	return s.outside(t)
}

// search judges deleting the files of one name under a folder.
func (s Scene) search(t target) *Rule {
	switch {
	case matchName(strings.TrimSuffix(t.picks, "/*"), ".git") && t.covers(s.project):
		return &deleteGit
	case within(t.path, s.project), named(disposable, t.picks):
		return nil
	case t.path == s.home:
		return &deleteOutside
	}
	return s.outside(t)
}

func (s Scene) reachesHistory(t target) bool {
	if s.project == "" {
		return false
	}
	dotGit := s.project + "/.git"
	part, _, _ := strings.Cut(strings.TrimPrefix(t.path, dotGit+"/"), "/")
	return t.covers(dotGit) || inside(t.path, dotGit) && shell.Listed(gitVitals, part) && !strings.HasSuffix(t.path, ".lock") &&
		!within(t.path, dotGit+"/refs/original") && !within(t.path, dotGit+"/refs/remotes")
}

// outside judges a tree that is no part of the project.
func (s Scene) outside(t target) *Rule {
	switch {
	case t.inside(s.temp):
		return nil
	case inside(t.path, s.home):
		return s.insideHome(t)
	case t.insideAny(tempFolders), withinAny(t.path, systemCaches):
		return nil
	case anyOf(homeFolders+" /root", t.covers), shell.Listed(homeFolders, path.Dir(t.path)):
		return &deleteHome
	case isSystem(t):
		return &deleteSystem
	}
	return unlessDisposable(t.path)
}

func isSystem(t target) bool {
	if anyOf(systemFolders, t.covers) {
		return true
	}
	if t.picks != "" && t.insideAny(addOnFolders) {
		return false
	}
	isVolume := shell.Listed("/volumes /mnt", path.Dir(t.path))
	isLocalRoot := path.Dir(t.path) == "/usr/local" && shell.Listed("bin lib etc share include", path.Base(t.path))
	return isVolume || isLocalRoot || t.insideAny(systemFolders) && !anyOf(addOnFolders, func(folder string) bool { return inside(t.path, folder) })
}

func (s Scene) insideHome(t target) *Rule {
	switch relative := t.path[len(s.home)+1:]; {
	case withinAny(relative, homeCaches):
		return nil
	case t.picks == "" && anyOf(personalFolders, func(folder string) bool { return t.covers(s.home + "/" + folder) }):
		return &deleteHome
	default:
		return unlessDisposable(relative)
	}
}

func unlessDisposable(file string) *Rule {
	if named(disposable, path.Base(file)) || strings.Contains(file, "/node_modules/") {
		return nil
	}
	return &deleteOutside
}
