package sessions

import (
	"cmp"
	"path"
	"strconv"
	"strings"

	"telltale/internal/textutil"
)

// nameAll names each session after its folder, and qualifies the names that would read the same.
func nameAll(all []Session) {
	alike := map[string][]*Session{}
	for i := range all {
		s := &all[i]
		if s.Name == "" {
			s.Name = cmp.Or(folderName(projectOf(s)), "untitled")
			alike[s.Name] = append(alike[s.Name], s)
		}
	}
	for _, group := range alike {
		qualify(group, nil, worktreeOf, branchOf, parentOf, hostOf)
	}
}

// qualify adds to each name the first traits that tell it from the others, and a number if none does.
func qualify(group []*Session, labels []string, traits ...func(*Session) string) {
	if len(group) == 1 || len(traits) == 0 {
		for i, s := range group {
			own := labels[:len(labels):len(labels)]
			if i > 0 {
				own = append(own, strconv.Itoa(i+1))
			}
			if len(own) > 0 {
				s.Name += " (" + strings.Join(own, ", ") + ")"
			}
		}
		return
	}
	byTrait := map[string][]*Session{}
	for _, s := range group {
		trait := traits[0](s)
		byTrait[trait] = append(byTrait[trait], s)
	}
	for trait, part := range byTrait {
		own := labels[:len(labels):len(labels)]
		if len(byTrait) > 1 && trait != "" {
			own = append(own, trait)
		}
		qualify(part, own, traits[1:]...)
	}
}

func worktreeOf(s *Session) string { return s.Worktree }
func branchOf(s *Session) string   { return s.Branch }
func hostOf(s *Session) string     { return s.Host }

func parentOf(s *Session) string { return folderName(path.Dir(projectOf(s))) }

func projectOf(s *Session) string { return cmp.Or(s.Project, s.Folder) }

func folderName(folder string) string {
	if folder == "" || folder == "." {
		return ""
	}
	return textutil.OneLine(path.Base(folder))
}
