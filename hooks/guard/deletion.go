package guard

import (
	"cmp"
	"path"
	"slices"
	"strings"
)

// deletion returns the rule that deleting a whole tree breaks, or nil.
func (e environment) deletion(t target) *Rule {
	switch {
	case !path.IsAbs(t.path):
		return nil
	case t.path == "/":
		return &deleteRoot
	case t.picks != "":
		return e.search(t)
	case t.covers(e.home):
		return &deleteHome
	case t.covers(e.project):
		return &deleteProject
	case e.reachesHistory(t):
		return &deleteGit
	case inside(t.path, e.project):
		return nil
	}
	return e.outside(t)
}

// search judges deleting the files of one name under a folder.
func (e environment) search(t target) *Rule {
	switch {
	case matchName(strings.TrimSuffix(t.picks, "/*"), ".git") && t.covers(e.project):
		return &deleteGit
	case within(t.path, e.project), isDisposable(t.picks):
		return nil
	case t.path == e.home:
		return &deleteOutside
	}
	return e.outside(t)
}

func (e environment) reachesHistory(t target) bool {
	if e.project == "" {
		return false
	}
	dotGit := e.project + "/.git"
	part, _, _ := strings.Cut(strings.TrimPrefix(t.path, dotGit+"/"), "/")
	isVital := inside(t.path, dotGit) && slices.Contains(gitVitals, part)
	isSpare := strings.HasSuffix(t.path, ".lock") ||
		within(t.path, dotGit+"/refs/original") || within(t.path, dotGit+"/refs/remotes")
	return t.covers(dotGit) || isVital && !isSpare
}

// outside judges a tree that is no part of the project.
func (e environment) outside(t target) *Rule {
	switch {
	case t.inside(e.temp):
		return nil
	case inside(t.path, e.home):
		return insideHome(t, e.home)
	case t.insideAny(tempFolders), withinAny(t.path, systemCaches):
		return nil
	case t.coversAny(homeFolders), t.covers("/root"), slices.Contains(homeFolders, path.Dir(t.path)):
		return &deleteHome
	case homeAround(t.path) != "":
		return insideHome(t, homeAround(t.path))
	case isSystem(t):
		return &deleteSystem
	}
	return unlessDisposable(t.path)
}

func isSystem(t target) bool {
	if t.coversAny(systemFolders) {
		return true
	}
	if t.picks != "" && t.insideAny(addOnFolders) {
		return false
	}
	isVolume := isOneOf(path.Dir(t.path), "/volumes", "/mnt")
	isLocalRoot := path.Dir(t.path) == "/usr/local" && isOneOf(path.Base(t.path), "bin", "lib", "etc", "share", "include")
	isAddOn := slices.ContainsFunc(addOnFolders, func(folder string) bool { return inside(t.path, folder) })
	return isVolume || isLocalRoot || t.insideAny(systemFolders) && !isAddOn
}

// homeAround gives the home of any user that a path is inside, or nothing.
func homeAround(file string) string {
	if inside(file, "/root") {
		return "/root"
	}
	for _, parent := range homeFolders {
		relative, inParent := strings.CutPrefix(file, parent+"/")
		if user, _, isDeeper := strings.Cut(relative, "/"); inParent && isDeeper {
			return parent + "/" + user
		}
	}
	return ""
}

func insideHome(t target, home string) *Rule {
	relative := t
	relative.path = t.path[len(home)+1:]
	switch {
	case withinAny(relative.path, homeCaches), isToolsWaste(relative):
		return nil
	case t.picks == "" && relative.coversAny(personalFolders):
		return &deleteHome
	}
	return unlessDisposable(relative.path)
}

// isToolsWaste recognises the logs, caches and leftovers in one tool's own folder. The target starts from a home.
func isToolsWaste(t target) bool {
	rest, ok := inToolFolder(t.path)
	if !ok {
		return false
	}
	first, _, _ := strings.Cut(rest, "/")
	return slices.Contains(transientFolders, first) || isLeftover(cmp.Or(t.picks, rest))
}

// inToolFolder gives the part of a path, which starts from a home, that lies under one tool's own folder.
func inToolFolder(file string) (rest string, ok bool) {
	for _, parent := range toolParents {
		if inParent, found := strings.CutPrefix(file, parent+"/"); found {
			_, rest, _ = strings.Cut(inParent, "/")
			return rest, true
		}
	}
	tool, rest, _ := strings.Cut(file, "/")
	return rest, strings.HasPrefix(tool, ".") && tool != ".git" && !slices.Contains(credentialFolders, tool)
}

// isToolState recognises a search for some of the files in one tool's own folder, such as its old logs.
func (e environment) isToolState(t target) bool {
	relative, inHome := strings.CutPrefix(t.path, e.home+"/")
	if !inHome || t.picks == "" || t.coversAny(e.hookFiles) || strings.ContainsAny(relative, "*?[") {
		return false
	}
	return inside(relative, ".local/state") || strings.HasPrefix(relative, ".") && !withinAny(relative, credentialFolders)
}

func unlessDisposable(file string) *Rule {
	if isDisposable(path.Base(file)) || strings.Contains(file, "/node_modules/") {
		return nil
	}
	return &deleteOutside
}
