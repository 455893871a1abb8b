package sessions

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strings"

	"telltale/internal/textutil"
)

// Names are those that a snapshot gave its sessions. Pass them to the next Compose, so that they hold still.
type Names map[ID]givenName

// givenName is a name, and the folder's name that it was made from.
type givenName struct{ base, full string }

// nameAll names each session after its folder, unless the user has named it. A session
// keeps the name that it had before; a newcomer whose name is taken gains a suffix.
// It adds what it gave to names.
func nameAll(all []*Session, before, names Names) {
	taken := make(map[string]bool, len(all))
	var newcomers []*Session
	for _, s := range all {
		given, known := before[s.lineage()]
		switch {
		case s.Name != "":
		case known && given.base == s.baseName():
			s.Name, names[s.lineage()] = given.full, given
		default:
			newcomers = append(newcomers, s)
			continue
		}
		taken[s.Name] = true
	}
	// By age, so that a monitor that starts later gives the same names.
	slices.SortStableFunc(newcomers, func(a, b *Session) int { return a.Arrived.Compare(b.Arrived) })
	for _, s := range newcomers {
		s.Name = freeName(s, all, taken)
		taken[s.Name] = true
		names[s.lineage()] = givenName{s.baseName(), s.Name}
	}
}

// freeName adds the first trait that tells a session from those that are named like it, or a number if none does.
func freeName(s *Session, all []*Session, taken map[string]bool) string {
	base := s.baseName()
	if !taken[base] {
		return base
	}
	traits := []func(*Session) string{
		func(s *Session) string { return s.Worktree },
		func(s *Session) string { return s.Branch },
		func(s *Session) string { return folderName(path.Dir(s.projectFolder())) },
		func(s *Session) string { return s.Host },
	}
	for _, trait := range traits {
		name := fmt.Sprintf("%s (%s)", base, trait(s))
		if trait(s) != "" && !taken[name] && isOnlyOneWith(trait, s, all) {
			return name
		}
	}
	for number := 2; ; number++ {
		if name := fmt.Sprintf("%s (%d)", base, number); !taken[name] {
			return name
		}
	}
}

// isOnlyOneWith reports whether no session that is already named after the same folder has the same trait.
func isOnlyOneWith(trait func(*Session) string, s *Session, all []*Session) bool {
	base, own := s.baseName(), trait(s)
	return !slices.ContainsFunc(all, func(other *Session) bool {
		return other != s && strings.HasPrefix(other.Name, base) && other.baseName() == base && trait(other) == own
	})
}

func (s *Session) lineage() ID { return cmp.Or(s.FirstID, s.ID) }

func (s *Session) projectFolder() string { return cmp.Or(s.Project, s.Folder) }

func (s *Session) baseName() string { return cmp.Or(s.FolderName, "untitled") }

func folderName(folder string) string {
	if folder == "" || folder == "." {
		return ""
	}
	return textutil.OneLine(path.Base(folder))
}

// labelHomes turns each session's Home from a path into a label, where its agent has sessions in several homes.
func labelHomes(all []*Session) {
	homes := map[Agent][]string{}
	for _, s := range all {
		if s.Home != "" && !slices.Contains(homes[s.Agent], s.Home) {
			homes[s.Agent] = append(homes[s.Agent], s.Home)
		}
	}
	for _, s := range all {
		s.Home = homeLabel(s.Home, homes[s.Agent])
	}
}

func homeLabel(home string, all []string) string {
	if home == "" || len(all) < 2 {
		return ""
	}
	sameName := func(other string) bool { return other != home && path.Base(other) == path.Base(home) }
	if slices.ContainsFunc(all, sameName) {
		home = path.Dir(home)
	}
	return strings.TrimPrefix(folderName(home), ".")
}
