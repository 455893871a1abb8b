package focus

import (
	"path/filepath"
	"slices"
	"strings"
)

// projectNames lists what an editor may call the window that holds a folder, deepest first.
// Where the editor records its workspaces, they decide. Elsewhere any folder above may be the project.
func projectNames(folder, userHome string, open []workspace) []string {
	var names []string
	for dir := filepath.Clean(folder); dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		for _, w := range open {
			if slices.ContainsFunc(w.roots, func(root string) bool { return strings.EqualFold(root, dir) }) {
				names = append(names, w.name)
			}
		}
	}
	if names != nil {
		return names
	}
	for dir := filepath.Clean(folder); dir != filepath.Dir(dir) && dir != filepath.Dir(userHome); dir = filepath.Dir(dir) {
		// JetBrains adds the path where two projects have one name.
		names = append(names, dir)
		if below, ok := strings.CutPrefix(dir, userHome+"/"); ok && userHome != "" {
			names = append(names, "~/"+below)
		}
		if name := filepath.Base(dir); !slices.ContainsFunc(open, func(w workspace) bool { return strings.EqualFold(w.name, name) }) {
			names = append(names, name)
		}
	}
	return names
}

// byTitle picks the one window that bears the best name. A title reads "file — project — profile".
func byTitle(windows []window, names []string) (window, error) {
	for _, name := range names {
		var best []window
		bestFit := partFit
		for _, w := range windows {
			if fit := fitOf(w.title, name); fit > bestFit {
				best, bestFit = []window{w}, fit
			} else if fit == bestFit {
				best = append(best, w)
			}
		}
		if len(best) == 1 {
			return best[0], nil
		} else if len(best) > 1 {
			return window{}, errSeveralWindows
		}
	}
	return window{}, errNoTitle
}

// A fit is how well a title bears a name.
type fit int

const (
	noFit fit = iota
	// partFit is "shop (Workspace)", "shop [~/shop]" or one of Zed's "api, shop".
	partFit
	wholeFit
)

func fitOf(title, name string) fit {
	const edge = "\x00"
	plain := strings.NewReplacer(" — ", edge, " – ", edge, " - ", edge, " | ", edge, " · ", edge, " • ", edge, "● ", edge)
	title, name = edge+plain.Replace(strings.ToLower(title))+edge, plain.Replace(strings.ToLower(name))
	if _, tag := cutRemoteTag(title); tag != "" {
		return noFit
	}
	if strings.Contains(title, edge+name+edge) {
		return wholeFit
	}
	for _, before := range []string{edge, ", ", " ["} {
		for _, after := range []string{edge, ", ", " (", " [", "]"} {
			// A name in brackets is a path or else a branch.
			if (before != " [" || strings.Contains(name, "/")) && strings.Contains(title, before+name+after) {
				return partFit
			}
		}
	}
	return noFit
}

// cutRemoteTag takes the tag of a remote window, such as "[SSH: devbox]", out of a title. Both come in lower case.
func cutRemoteTag(title string) (rest, tag string) {
	title = strings.ToLower(title)
	for _, start := range []string{"[ssh: ", "[wsl: ", "[dev container", "[container ", "[codespaces: ", "[tunnel: "} {
		if at := strings.Index(title, start); at >= 0 {
			tag, after, _ := strings.Cut(title[at+1:], "]")
			return strings.TrimRight(title[:at], " ") + after, tag
		}
	}
	return title, ""
}
