package git

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"telltale/internal/fsutil"

	"github.com/google/go-cmp/cmp"
)

// build runs a script in a new repository, which is the folder "repo" of a temporary one.
func build(t *testing.T, script string) Repo {
	t.Helper()
	t.Setenv("GIT_CONFIG_GLOBAL", os.DevNull)
	t.Setenv("GIT_CONFIG_NOSYSTEM", "1")
	top := t.TempDir()
	const begin = "git init -qb main repo; cd repo; git config user.name Test; git config user.email test@example.com\n"
	sh(t, top, begin+script)
	repo, ok := Find(filepath.Join(top, "repo"))
	if !ok {
		t.Fatal("the new repository was not found")
	}
	return repo
}

func sh(t *testing.T, dir, script string) string {
	t.Helper()
	cmd := exec.CommandContext(t.Context(), "sh", "-ec", script)
	cmd.Dir = dir
	output, err := cmd.CombinedOutput()
	if err != nil {
		t.Fatalf("%v\n%s", err, output)
	}
	return strings.TrimSpace(string(output))
}

func notData(path string) bool { return filepath.Ext(path) != ".csv" }

func diff(t *testing.T, repo Repo) []Change {
	t.Helper()
	base, err := repo.MergeBase(t.Context(), "")
	if err != nil {
		t.Fatal(err)
	}
	changes, err := repo.Diff(t.Context(), base, notData)
	if err != nil {
		t.Fatal(err)
	}
	return changes
}

func TestFindAgreesWithGit(t *testing.T) {
	repo := build(t, `git commit -qm first --allow-empty; mkdir -p a/b hollow/.git
		git worktree add -q ../linked; ln -s repo/a ../link
		git init -q --separate-git-dir ../apart inner
		git clone -q --bare . ../bare.git; git -C ../bare.git worktree add -q ../of-bare`)
	for dir, main := range map[string]string{
		".": ".", "a/b": ".", "hollow": ".", "../link": ".", "../linked": ".", "inner": "inner", "../of-bare": "../of-bare",
	} {
		dir = filepath.Join(repo.WorkTree, dir)
		said := sh(t, dir, "git rev-parse --path-format=absolute --show-toplevel --git-dir --git-common-dir")
		paths := strings.Split(said, "\n")
		got, _ := Find(filepath.Join(dir, "not", "yet.txt"))
		if want := (Repo{paths[0], paths[1], paths[2]}); got != want {
			t.Errorf("%s: found %+v, want %+v", dir, got, want)
		}
		if want := filepath.Join(repo.WorkTree, main); got.Main().WorkTree != want {
			t.Errorf("%s: main work tree is %s, want %s", dir, got.Main().WorkTree, want)
		}
	}
	for _, outside := range []string{"", filepath.Dir(repo.WorkTree)} {
		if got, ok := Find(outside); ok {
			t.Errorf("%q: found %+v", outside, got)
		}
	}
}

func TestTrackedAndIgnored(t *testing.T) {
	repo := build(t, `echo '*.env' > .gitignore; touch Kept.env code.go; git add -f Kept.env code.go`)
	t.Setenv("GIT_DIR", t.TempDir())
	for path, want := range map[string][2]bool{
		"code.go": {true, false}, "Kept.env": {true, false}, "CODE.go": {true, false},
		"new/local.env": {false, true}, "*.go": {false, false}, ":odd.env": {false, true},
	} {
		path = filepath.Join(repo.WorkTree, path)
		tracked, err := repo.Tracked(t.Context(), path)
		ignored, err2 := repo.Ignored(t.Context(), path)
		if got := [2]bool{tracked, ignored}; got != want || err != nil || err2 != nil {
			t.Errorf("%s: tracked, ignored = %v (%v, %v), want %v", path, got, err, err2, want)
		}
	}
}

func TestExcludeIsUndoneAndSparesTheUsersLines(t *testing.T) {
	repo := build(t, `printf '/mine' > .git/info/exclude`)
	const odd = "a [b]/c*.json"
	if err := errors.Join(repo.Exclude(odd), repo.Exclude(odd), repo.Exclude("mine")); err != nil {
		t.Fatal(err)
	}
	for path, want := range map[string]bool{odd: true, "a [b]/cd.json": false} {
		if got, err := repo.Ignored(t.Context(), path); got != want {
			t.Errorf("%s: ignored = %v (%v)", path, got, err)
		}
	}
	if err := errors.Join(repo.Unexclude(odd), repo.Unexclude("mine")); err != nil {
		t.Fatal(err)
	}
	if got := sh(t, repo.WorkTree, "cat .git/info/exclude"); got != "/mine" {
		t.Errorf("info/exclude is %q", got)
	}
}

func TestDiffSinceTheMergeBase(t *testing.T) {
	repo := build(t, `printf 'a\n-- b\nc\n' > 'é d'; seq 5 > staged; seq 11 15 > moved; echo x > gone; echo s > same
		echo ignored > .gitignore; git add .; git commit -qm first; git update-ref refs/remotes/origin/main HEAD
		git mv staged 'staged too'; git commit -qm second
		printf 'a\nc\n++ d\r\n' > 'é d'; rm gone moved; seq 11 16 > there; touch -t 200001010000 same
		echo new > new; echo no > ignored; printf '\0' > blob; ln -s /dev/zero link`)
	want := []Change{
		{Status: Deleted, Path: "gone", OldPath: "gone", Removed: []Line{{1, "x"}}},
		{Status: Renamed, Path: "there", OldPath: "moved", Added: []Line{{6, "16"}}},
		{Status: Renamed, Path: "staged too", OldPath: "staged"},
		{Status: Modified, Path: "é d", OldPath: "é d", Added: []Line{{3, "++ d"}}, Removed: []Line{{2, "-- b"}}},
		{Status: Added, Path: "blob", OldPath: "blob", Unread: true},
		{Status: Added, Path: "link", OldPath: "link"},
		{Status: Added, Path: "new", OldPath: "new", Added: []Line{{1, "new"}}},
	}
	if d := cmp.Diff(want, diff(t, repo)); d != "" {
		t.Error(d)
	}
	base, _ := repo.MergeBase(t.Context(), "HEAD~")
	if got, err := repo.Show(t.Context(), base, "gone"); got != "x\n" {
		t.Errorf("Show = %q, %v", got, err)
	}
	for _, ref := range []string{"nowhere", "--all"} {
		if _, err := repo.MergeBase(t.Context(), ref); !errors.Is(err, ErrUnknownRef) {
			t.Errorf("MergeBase(%q) = %v", ref, err)
		}
	}
}

func TestADanglingDefaultBranchFallsBack(t *testing.T) {
	repo := build(t, `git commit -qm first --allow-empty; git update-ref refs/remotes/origin/main HEAD
		git symbolic-ref refs/remotes/origin/HEAD refs/remotes/origin/master`)
	if base, err := repo.MergeBase(t.Context(), ""); base.Ref != "origin/main" || err != nil {
		t.Errorf("got %+v, %v", base, err)
	}
	if got := mainComplaint("warning: one\nfatal: two\nhint: three\n"); got != "fatal: two" {
		t.Errorf("the complaint is %q", got)
	}
}

func TestDataDoesNotCrowdOutWantedFiles(t *testing.T) {
	repo := build(t, `seq 5 > gone; git add .; git commit -qm first; mv gone moved.csv
		for n in $(seq 17); do yes 1 | head -c 1000000 > a$n.csv; done; echo new > z`)
	lines := map[string]int{}
	for _, change := range diff(t, repo) {
		if len(change.Added) > 0 || change.Status == Renamed {
			lines[change.Path] = len(change.Added)
		}
	}
	if d := cmp.Diff(map[string]int{"moved.csv": 0, "z": 1}, lines); d != "" {
		t.Error(d)
	}
}

func TestStagedMoveWithAnEdit(t *testing.T) {
	repo := build(t, `seq 9 > old; git add .; git commit -qm first; git mv old new; echo 10 >> new; git add .`)
	want := []Change{{Status: Renamed, Path: "new", OldPath: "old", Added: []Line{{10, "10"}}}}
	if d := cmp.Diff(want, diff(t, repo)); d != "" {
		t.Error(d)
	}
}

func TestEachOfManyAlikeFilesFindsItsOwnMove(t *testing.T) {
	const files = 200
	for name, test := range map[string]struct {
		distinctLines int
		newPath       string
	}{
		"told apart by a line": {files, "new/other%d"},
		"told apart by name":   {1, "new/file%d"},
	} {
		var changes []Change
		for i := range files {
			own := fmt.Sprint("func Test", i%test.distinctLines)
			lines := []Line{{1, "package a"}, {2, "import b"}, {3, own}, {4, "}"}}
			old, moved := fmt.Sprint("old/file", i), fmt.Sprintf(test.newPath, i)
			changes = append(changes, Change{Status: Deleted, Path: old, OldPath: old, Removed: lines})
			changes = slices.Insert(changes, 0, Change{Status: Added, Path: moved, OldPath: moved, Added: lines})
		}
		var want []Change
		for i := range files {
			old, moved := fmt.Sprint("old/file", i), fmt.Sprintf(test.newPath, i)
			want = append(want, Change{Status: Renamed, Path: moved, OldPath: old})
		}
		if d := cmp.Diff(want, pairMoves(t.Context(), changes)); d != "" {
			t.Errorf("%s: %s", name, d)
		}
	}
}

func TestAPipeInTheGitFolderIsNamed(t *testing.T) {
	repo := build(t, `rm .git/HEAD; mkfifo .git/HEAD`)
	_, err := repo.MergeBase(t.Context(), "")
	if !errors.Is(err, fsutil.ErrNotRegular) || !strings.Contains(err.Error(), "HEAD") {
		t.Errorf("got %v", err)
	}
}

func TestDiffBeforeTheFirstCommit(t *testing.T) {
	if got := diff(t, build(t, `echo a > a; git add a; echo b > b`)); len(got) != 2 {
		t.Errorf("changes: %+v", got)
	}
}

func TestRepositoryRunsNothingAndStaysUntouched(t *testing.T) {
	repo := build(t, `for f in a b c; do echo 1 > $f; done; git add .; git commit -qm first
		spy="$PWD/../spy"; printf '#!/bin/sh\ntouch "$0.ran"\n' > "$spy"; chmod +x "$spy"
		printf 'a filter=x.y diff=t\nb filter=p\n' > .gitattributes
		for key in core.fsmonitor diff.external diff.t.textconv diff.t.command filter.x.y.clean filter.p.process; do
			git config "$key" "$spy"
		done
		git config filter.x.y.required true; mkdir -p .git/hooks; cp "$spy" .git/hooks/post-index-change
		echo 2 > a; echo 2 > b; touch -t 200001010000 c`)
	const fingerprint = "find .. -type f | sort | xargs cksum"
	before := sh(t, repo.WorkTree, fingerprint)
	if got := diff(t, repo); len(got) != 3 {
		t.Errorf("changes: %+v", got)
	}
	_, err := repo.Tracked(t.Context(), "a")
	_, err2 := repo.Ignored(t.Context(), "a")
	if err != nil || err2 != nil {
		t.Error(err, err2)
	}
	if d := cmp.Diff(before, sh(t, repo.WorkTree, fingerprint)); d != "" {
		t.Error(d)
	}
	sh(t, repo.WorkTree, "git diff || true; test -e ../spy.ran") // Plain git does take the bait.

	sh(t, repo.WorkTree, "git config filter.a=b.clean cat")
	if _, err := repo.Diff(t.Context(), Base{Commit: "HEAD"}, notData); err == nil {
		t.Error("the diff ran with a filter that -c cannot name")
	}
}

func TestDeadlineEndsAStuckGit(t *testing.T) {
	repo := build(t, `mkfifo stuck; git config include.path ../stuck`)
	ctx, cancel := context.WithTimeout(t.Context(), 50*time.Millisecond)
	defer cancel()
	if _, err := repo.MergeBase(ctx, ""); !errors.Is(err, context.DeadlineExceeded) {
		t.Errorf("got %v", err)
	}
}

func FuzzParsePatch(f *testing.F) {
	f.Add("diff --git a a\n--- a\n+++ a\n@@ -1 +1,2 @@\n-x\n+y\n+z\n\\ No newline at end of file\n")
	f.Add("diff --git \"\\303\" b\nrename from \"\\303\"\nrename to b\n@@ ")
	f.Fuzz(func(t *testing.T, patch string) {
		if got, want := len(parsePatch(patch)), strings.Count("\n"+patch, "\ndiff --git "); got != want {
			t.Errorf("%d changes from %d headers", got, want)
		}
	})
}
