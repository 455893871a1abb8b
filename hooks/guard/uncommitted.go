package guard

import (
	"context"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"telltale/internal/fsutil"
	"telltale/internal/git"
	"telltale/internal/home"
	"telltale/internal/shell"
)

// olderWork adds up the work that an everyday command would destroy, and that the session did not make.
// Whatever git cannot answer is left out, so the command passes as it would without git.
type olderWork struct {
	*judge
	start sessionStart
	saved savedWork
	lost  loss
}

func (j *judge) olderWork(index int) *olderWork {
	w := &olderWork{judge: j, start: j.sessionStart(), saved: j.savedBefore(index)}
	w.lost.age = "from before this session"
	if w.start.assumed {
		w.lost.age = "from over an hour ago"
	}
	return w
}

func (w *olderWork) isOld(file string) bool {
	info, err := os.Lstat(file)
	return err == nil && info.ModTime().Before(w.start.at)
}

func (w *olderWork) addFile(file git.Uncommitted, workTree string) {
	names := strings.Split(strings.TrimPrefix(file.Path, workTree), "/")
	isByProduct := file.Untracked && slices.ContainsFunc(names, isGenerated)
	if isByProduct || isFolderOnDisk(file.Path) || !w.isOld(file.Path) {
		return
	}
	if !w.saved.has(file, w.normalise(file.Path)) {
		w.lost.addFile(file)
	}
}

// suspectRestore looks for older work in the files that a checkout or a restore names.
func (j *judge) suspectRestore(c shell.Command, paths []string) {
	mayNameFiles := func(spec string) bool { return strings.ContainsAny(spec, "*?[:") || len(onDisk(c, spec)) > 0 }
	if !isLocal(c) || !slices.ContainsFunc(paths, mayNameFiles) {
		return
	}
	index := j.index
	j.suspect(&gitDiscard, "", func(ctx context.Context) loss {
		repo, err := git.Inspect(ctx, c.Dir)
		if err != nil {
			return loss{}
		}
		r, err := readRestoration(ctx, repo, c)
		if err != nil || len(r.paths) == 0 {
			return loss{}
		}
		files, _, _ := r.overwritten(ctx, repo)
		// Git has now told a folder from a branch of the same name, and a whole folder is stopped whatever its age.
		if slices.ContainsFunc(r.paths, func(spec string) bool { return isFolder(c, spec) }) {
			return loss{changed: len(files)}
		}
		w := j.olderWork(index)
		for _, file := range files {
			w.addFile(file, repo.WorkTree)
		}
		return w.lost
	})
}

// suspectDeletion looks for older work in the folders of the project that an operand names.
func (j *judge) suspectDeletion(c shell.Command, operand string, recursive bool) {
	file := c.Path(operand)
	t := j.target(file)
	if c.Remote || !shell.Known(file) || !j.mayHoldWork(t, recursive) {
		return
	}
	index := j.index
	j.suspect(&deleteUncommitted, strings.TrimPrefix(file, j.call.Cwd+"/"), func(ctx context.Context) loss {
		var w *olderWork
		for _, d := range doomedFolders(c, operand, recursive) {
			if w == nil {
				w = j.olderWork(index)
			}
			w.addFolder(ctx, d)
		}
		if w == nil {
			return loss{}
		}
		return w.lost
	})
}

// mayHoldWork reports whether deleting a target could take a folder of the project that tools did not make.
func (j *judge) mayHoldWork(t target, recursive bool) bool {
	if t.picks == "" {
		return inside(t.path, j.project) && !isGenerated(path.Base(t.path))
	}
	// A search for a pattern is nearly always one for files.
	isFolderName := recursive && !strings.ContainsAny(t.picks, "*?[/") && !isDisposable(t.picks)
	return isFolderName && within(t.path, j.project) && !j.lastFindIsNarrow()
}

// lastFindIsNarrow reports whether the latest find tests more than a folder's name, which is all that a target keeps.
func (j *judge) lastFindIsNarrow() bool {
	isOtherTest := func(arg string) bool {
		return matchesAny(arg, "-*path", "-*depth", "-*time", "-*min", "-newer*", "-empty", "-not", "!")
	}
	for i := j.index - 1; i >= 0; i-- {
		if args := j.commands[i].Args; j.commands[i].Name == "find" {
			return slices.ContainsFunc(args, isOtherTest) || args.Value("-type") == "f"
		}
	}
	return false
}

// doomedFolder is a folder that would be deleted or emptied.
type doomedFolder struct {
	// path has its links resolved.
	path string
	// pattern is what the names in it must match, if not all of them go.
	pattern string
	// named is set when only the folders of this name go, at any depth under path.
	named string
	// shallow is set when the folders in it stay, and trackedOnly when the untracked files do.
	shallow, trackedOnly bool
}

func doomedFolders(c shell.Command, operand string, recursive bool) []doomedFolder {
	template := doomedFolder{trackedOnly: c.Name == "git"}
	if root, name, isSearch := strings.Cut(operand, "/**/"); isSearch && !isEverything(name) {
		operand, template.named = root+"/", name
	}
	// A link goes by itself, unless the operand reaches through it.
	followsLink := strings.HasSuffix(operand, "/")
	for isEverything(path.Base(operand)) {
		if name := path.Base(operand); name != "**" && template.pattern == "" {
			template.pattern, template.shallow = name, !recursive
		}
		operand, followsLink = path.Dir(path.Clean(operand)), true
	}
	var folders []doomedFolder
	for _, match := range onDisk(c, operand) {
		info, err := os.Lstat(match)
		if err == nil && (info.IsDir() || followsLink && isFolderOnDisk(match)) {
			template.path = home.Resolve(match)
			folders = append(folders, template)
		}
	}
	return folders
}

// takes reports whether a path would be deleted.
func (d doomedFolder) takes(file string) bool {
	if !fsutil.Within(strings.ToLower(file), strings.ToLower(d.path)) {
		return false
	}
	if d.named != "" {
		return strings.Contains(file[len(d.path):], "/"+d.named+"/")
	}
	if d.pattern == "" {
		return true
	}
	name, _, isDeeper := strings.Cut(strings.TrimPrefix(file[len(d.path):], "/"), "/")
	if isDeeper && d.shallow {
		return false
	}
	return name != "" && matchName(d.pattern, name)
}

func (w *olderWork) addFolder(ctx context.Context, d doomedFolder) {
	var nested []string
	wait := meanwhile(func() { nested = repositoriesIn(ctx, d.path) })
	// A repository of dotfiles would have all of the home for untracked work.
	around := filepath.Dir(d.path)
	if d.named != "" {
		around = d.path
	}
	outer, found := git.Find(around)
	if found && !within(w.home, w.normalise(outer.WorkTree)) && filepath.Base(d.path) != ".git" {
		if repo, err := git.Inspect(ctx, outer.WorkTree); err == nil {
			w.addFiles(ctx, repo, d, repo.Literal(d.path))
		}
	}
	wait()
	for _, folder := range nested {
		w.addRepository(ctx, folder, d)
	}
}

// repositoriesIn lists the folders that have a .git at or under a path.
func repositoriesIn(ctx context.Context, root string) []string {
	// The rest of the time is for asking about those that a large tree has shown by then.
	ctx, cancel := context.WithTimeout(ctx, gitTimeout/2)
	defer cancel()
	var folders []string
	_ = filepath.WalkDir(root, func(file string, entry fs.DirEntry, err error) error {
		if err != nil {
			return ctx.Err()
		}
		if entry.Name() == ".git" {
			folders = append(folders, filepath.Dir(file))
		}
		// A repository among what was built or fetched is somebody else's.
		if entry.IsDir() && (entry.Name() == ".git" || isDisposable(strings.ToLower(entry.Name()))) {
			return fs.SkipDir
		}
		return ctx.Err()
	})
	return folders
}

func (w *olderWork) addFiles(ctx context.Context, repo *git.Inspector, d doomedFolder, pathspecs ...string) {
	listing := git.WithUntracked
	if d.trackedOnly {
		listing = git.TrackedOnly
	}
	state, _ := repo.Status(ctx, listing, pathspecs...)
	for _, file := range state.Files {
		if d.takes(file.Path) {
			w.addFile(file, repo.WorkTree)
		}
	}
}

// addRepository adds what a nested repository would lose: its files, its history or both.
func (w *olderWork) addRepository(ctx context.Context, folder string, d doomedFolder) {
	repo, err := git.Inspect(ctx, folder)
	if err != nil || repo.WorkTree != folder {
		return
	}
	// The repository in which a search starts has been asked already.
	if fsutil.Within(folder, d.path) && (d.named == "" || folder != d.path) {
		w.addFiles(ctx, repo, d)
	}
	if !w.isOldRepository(ctx, repo) || w.saved.hasCopyOf(w.normalise(repo.CommonDir)) {
		return
	}
	if d.takes(filepath.Join(folder, ".git")) {
		orphans, _, _ := orphansOfHead(ctx, repo, false)
		w.lost.orphans += orphans
	}
	// The history of a linked work tree or a submodule is kept elsewhere.
	if d.takes(repo.CommonDir) && !w.saved.pushed {
		unpushed, _ := repo.Unpushed(ctx)
		w.lost.unpushed += unpushed
		w.lost.stashes += repo.Stashes()
	}
}

// isOldRepository tells a repository that was there before from one that the session made or cloned.
func (w *olderWork) isOldRepository(ctx context.Context, repo *git.Inspector) bool {
	for _, folder := range []string{repo.WorkTree, repo.GitDir} {
		if entries, _ := fsutil.List(folder); slices.ContainsFunc(entries, w.isOld) {
			return true
		}
	}
	commits, _ := repo.UnpushedBefore(ctx, w.start.at)
	return commits > 0
}
