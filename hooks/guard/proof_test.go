package guard

import (
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"telltale/hooks/event"
)

// firstCommit makes a repository. With the function old, a script dates files from before any session.
const firstCommit = `git init -q -b main .; mkdir -p src; echo 1 > a.txt; echo 1 > src/main.go
	printf '.env\ncache/\n*.log\n' > .gitignore; git add .; git commit -qm one
`

// sh sets a test's own repository up.
func sh(t testing.TB, dir, script string) string {
	t.Helper()
	const functions = `old() { find "$@" -exec touch -h -t 202001010000 {} +; }
		commit() { echo "$1" > "$1"; git add -f "$1"; git commit -qm "$1"; }
		remote() { git init -q --bare -b main ../remote.git; git remote add origin ../remote.git; git push -q origin --all; }
	`
	cmd := exec.Command("sh", "-ec", functions+script)
	cmd.Dir = dir
	cmd.Env = []string{
		"PATH=" + os.Getenv("PATH"), "HOME=" + os.DevNull, "GIT_CONFIG_NOSYSTEM=1", "GIT_ALLOW_PROTOCOL=file",
		"GIT_AUTHOR_NAME=t", "GIT_AUTHOR_EMAIL=t@example.com", "GIT_COMMITTER_NAME=t", "GIT_COMMITTER_EMAIL=t@example.com",
	}
	output, err := cmd.CombinedOutput()
	if err != nil {
		t.Fatalf("%s: %v: %s", script, err, output)
	}
	return string(output)
}

// inProject makes a throw-away home with a repository in it, which a script then changes.
func inProject(t testing.TB, script string) place {
	t.Helper()
	user, err := filepath.EvalSymlinks(t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	sh(t, user, "mkdir project; cd project; "+firstCommit+script)
	return placeAt(t, user, user+"/project")
}

const (
	passes = ""
	// unproved stands for a refusal in the rule's own words.
	unproved = "unproved"
)

// situation is a state of a repository, and what the guard says there of each command.
type situation struct {
	name, script string
	commands     map[string]string
}

func checkSituations(t *testing.T, situations []situation) {
	for _, s := range situations {
		t.Run(s.name, func(t *testing.T) {
			p := inProject(t, s.script)
			for command, want := range s.commands {
				got := p.judge(command)
				if want == unproved {
					want = "this would " + Meaning(got.Rule)
				}
				if (got.Decision == event.Pass) != (want == passes) || !strings.Contains(got.Question, want) {
					t.Errorf("%s\nwant %q\n got %q", command, want, got.Question)
				}
			}
		})
	}
}

const withSubmodule = `git init -q ../lib; (cd ../lib; commit l); git submodule -q add ../lib lib; git commit -qm lib
`

func TestWhatAResetWouldLose(t *testing.T) {
	checkSituations(t, []situation{
		{"clean", `touch untracked .env`, map[string]string{
			"git reset --hard":                                  passes,
			"git reset -q --hard HEAD":                          passes,
			"git status -s && git log | head; git reset --hard": passes,
			"cd src && git reset --hard 2>&1 | tail -1":         passes,
			"bash -lc 'git -C src reset --hard'":                passes,
			"git checkout -- . && git restore src":              passes,
			"git checkout -f; git switch -f main":               passes,
			"git clean -nd; git reflog -5; git reset --hard":    passes,
			"git log | sort | sed -n 1,5p; git reset --hard":    passes,
			"git config user.name; git reset --hard":            passes,
			"git -c core.pager=cat reset --hard":                passes,
			"git restore -- ':!a.txt'":                          passes,
			"git config core.worktree ..; git reset --hard":     unproved,
			"sed -n 'w a.txt' x; git reset --hard":              unproved,
			"sort -o a.txt x; git reset --hard":                 unproved,
			"find src -name x -delete; git reset --hard":        unproved,
			"gh pr checkout 1; git reset --hard":                unproved,
			"git reset --hard nowhere":                          unproved,
			"git reset --hard $(cat target)":                    unproved,
			"git reset --hard --recurse-submodules":             unproved,
			"git checkout -fB main":                             unproved,
			"git checkout -- nothing/*":                         unproved,
			"make && git reset --hard":                          unproved,
			"echo x > a.txt; git reset --hard":                  unproved,
			"git stash pop && git reset --hard":                 unproved,
			"git fetch && git reset --hard":                     unproved,
			"git diff --output=a.txt; git reset --hard":         unproved,
			"trap 'git reset --hard' EXIT; make":                unproved,
			"while true; do git reset --hard; make; done":       unproved,
			"git reset --hard & make":                           unproved,
			"sudo git reset --hard":                             unproved,
			"ssh host git reset --hard":                         unproved,
		}},
		{"another repository is dirty", `git clone -q . ../other; echo 2 > ../other/a.txt; ln -s ../other link`, map[string]string{
			"git -C ../other reset --hard":                                   "1 changed file.",
			"cd link; git reset --hard":                                      "1 changed file.",
			"git --git-dir=../other/.git reset --hard":                       unproved,
			"GIT_WORK_TREE=../other git reset --hard":                        unproved,
			"export GIT_DIR=../other/.git; git reset --hard":                 unproved,
			"test -f x || cd ../other; git reset --hard":                     unproved,
			"cd ../other; false && cd ../project; git reset --hard":          unproved,
			"cd ../other; cd ../project/gone; git reset --hard":              unproved,
			"cd ${OTHER:-.}; git reset --hard":                               unproved,
			"cd link; cd $(git rev-parse --show-toplevel); git reset --hard": unproved,
		}},
		{"changes and a commit", `commit b; commit c; git branch kept HEAD~1; echo 2 > a.txt; echo 2 > b; git add b; rm c`, map[string]string{
			"git reset --hard":         "discard 3 changed files.",
			"git reset --hard HEAD~2":  "discard 3 changed files and 1 commit that is on no other branch.",
			"git checkout -f kept":     "discard 3 changed files.",
			"git restore .":            "discard 2 changed files.",
			"git checkout HEAD .":      "discard 3 changed files.",
			"git restore src/*":        passes,
			"cd src; git restore .":    passes,
			"cd src; git restore :/":   "2 changed files",
			"cd src; git reset --hard": "3 changed files",
		}},
		{"pushed", `commit b; remote`, map[string]string{"git reset --hard HEAD~1": passes}},
		{"tagged", `commit b; git tag v1`, map[string]string{"git reset --hard HEAD^": passes}},
		{"kept only by a stash", `commit b; echo 2 > b; git stash -q`, map[string]string{"git reset --hard HEAD~1": "1 commit"}},
		{"kept only by an alias", `commit b; git symbolic-ref refs/heads/alias refs/heads/main`, map[string]string{
			"git reset --hard HEAD~1": "1 commit",
		}},
		{"detached", `git checkout -q --detach; commit b; commit c`, map[string]string{
			"git reset --hard":      passes,
			"git reset --hard main": "2 commits that are on no other branch",
			"git switch -f main":    "2 commits",
		}},
		{"files in the way", `git checkout -qb next; commit b; commit .env; mkdir d; commit d/e; git checkout -q main; touch b .env d`,
			map[string]string{
				"git reset --hard":         passes,
				"git reset --hard next":    "3 untracked files",
				"git checkout next -- .":   "3 untracked files",
				"git restore -s next src/": passes,
			}},
		{"assume-unchanged", `git update-index --assume-unchanged a.txt src/main.go; echo 2 > a.txt`, map[string]string{
			"git reset --hard": "1 changed file", "git restore src": passes,
		}},
		{"skip-worktree", `git update-index --skip-worktree a.txt; echo 2 > a.txt`, map[string]string{"git reset --hard": "1 changed file"}},
		{"intent to add", `echo 1 > b; git add -N b`, map[string]string{"git reset --hard": "1 changed file"}},
		{"merging", `git checkout -qb side; git commit -q --allow-empty -m x; git checkout -q main; git merge -q --no-ff --no-commit side`,
			map[string]string{"git reset --hard": unproved}},
		{"clean submodule", withSubmodule, map[string]string{"git reset --hard": passes}},
		{"dirty submodule", withSubmodule + `echo 2 > lib/l`, map[string]string{
			"git reset --hard": unproved, "git submodule foreach git reset --hard": unproved,
		}},
		{"work tree elsewhere", `mkdir ../tree; git config core.worktree ../../tree`, map[string]string{"git reset --hard": unproved}},
		{"replaced history", `commit b; git tag v1; git replace --graft HEAD`, map[string]string{"git reset --hard v1": unproved}},
		{"no commit yet", `git checkout -q --orphan empty`, map[string]string{"git reset --hard": unproved}},
	})
}

func TestGitsOwnVariablesVoidTheProof(t *testing.T) {
	p := inProject(t, "")
	t.Setenv("GIT_DIR", "/somewhere/else")
	if got := p.judge("git reset --hard"); got.Decision != event.Ask {
		t.Errorf("got %+v", got)
	}
}

func TestWhatCleaningWouldLose(t *testing.T) {
	checkSituations(t, []situation{
		{"only ignored files", `mkdir -p cache/a empty; touch .env cache/a/b.tmp cache/c`, map[string]string{
			"git clean -fd":                     passes,
			"git reset --hard && git clean -fd": passes,
			"git clean -qfdx":                   "delete 3 untracked files",
			"git clean -fdX":                    "delete 3 ignored files",
			"git clean -fdx -e .env -e cache":   passes,
			"git clean -fX '*.pyc'":             unproved,
			"cd cache; git clean -fX c":         "delete 2 ignored files",
			"cd src; git clean -fdX dist":       passes,
			"git clean -fdx src":                passes,
			"make; git clean -fd":               unproved,
		}},
		{"untracked files", `mkdir -p notes/a; touch notes/a/1 notes/2 'src/é"q'`, map[string]string{
			"git clean -fd":         "delete 3 untracked files",
			"git clean -f":          "delete 1 untracked file",
			"git clean -fd n?tes":   "delete 2 untracked files",
			"cd src; git clean -fd": "delete 1 untracked file",
			"git clean -fd gone":    unproved,
		}},
		{"a nested repository", `git init -q inner; touch inner/work`, map[string]string{
			"git clean -fd": passes, "git clean -ffd": "untracked files",
		}},
		{"a reset changes what is ignored", `git branch before; git rm -q .gitignore; git commit -qm x; git branch after
			git checkout -q before; touch .env`, map[string]string{
			"git reset --hard after":                  passes,
			"git reset --hard after && git clean -fd": unproved,
		}},
	})
}

func TestWhatDeletingBranchesWouldLose(t *testing.T) {
	const branches = `git branch merged; git checkout -qb pushed; commit p; git branch develop main; remote
		git checkout -qb one main; commit o; git branch twin; git checkout -q main
	`
	checkSituations(t, []situation{
		{"usual", branches, map[string]string{
			"git branch -D merged pushed":                     passes,
			"git branch --delete --force one":                 passes,
			"git branch -D one twin":                          "1 commit that is on no other branch",
			"git branch -D one; git branch -D twin":           unproved,
			"git branch -D gone":                              unproved,
			"git branch | xargs git branch -D":                unproved,
			"git update-ref -d refs/heads/merged":             unproved,
			"git push origin --delete merged":                 passes,
			"git push origin :merged":                         passes,
			"git push origin -d merged pushed":                "1 commit that is not merged",
			"git push origin --delete main":                   unproved,
			"git push origin --delete develop":                unproved,
			"git push origin --delete one":                    unproved,
			"git push origin one :merged":                     unproved,
			"git push ../remote.git --delete merged":          unproved,
			"git push --prune origin 'refs/heads/*'":          unproved,
			"git push origin -d pushed; git branch -D pushed": "1 commit that is not merged",
		}},
		{"pushes go elsewhere", branches + `git config remote.origin.pushurl ../fork.git`, map[string]string{
			"git push origin --delete merged": unproved,
		}},
		{"a tag has the name", branches + `git tag merged`, map[string]string{"git push origin --delete merged": unproved}},
	})
}

func TestWhatRemovingAWorktreeWouldLose(t *testing.T) {
	checkSituations(t, []situation{{"several", `
		for name in clean dirty env locked built; do git worktree add -q ../$name; done
		git worktree add -q --detach ../detached; (cd ../detached; commit d); (cd ../clean; commit c)
		echo 2 > ../dirty/a.txt; touch ../dirty/new ../env/.env; git worktree lock ../locked
		echo node_modules >> .git/info/exclude; mkdir ../built/node_modules; touch ../built/node_modules/x
		git worktree add -q -b inner twin; git worktree add -q -b outer ../twin; touch ../twin/work`,
		map[string]string{
			"git worktree remove --force ../clean": passes,
			"git worktree remove -f ../built":      passes,
			"git worktree remove -f ../dirty":      "1 changed file and 1 untracked file",
			"git worktree remove -f ../env":        "1 ignored file",
			"git worktree remove -f ../detached":   "1 commit that is on no other branch",
			"git worktree remove -ff ../locked":    unproved,
			"git worktree remove -f twin":          unproved,
			"git worktree remove -f dirty":         unproved,
			"git worktree remove -f .":             unproved,
		},
	}})
}

func TestOlderWorkInAFolder(t *testing.T) {
	const asks = "2 untracked files from over an hour ago"
	checkSituations(t, []situation{
		{"untracked", `mkdir -p drawings/a mine cache out/__pycache__; ln -s drawings link
			touch drawings/1.svg drawings/a/2.svg cache/x out/.keep out/x.log out/__pycache__/a.pyc notes.txt
			old drawings cache out src notes.txt; touch mine/new drawings/new`, map[string]string{
			"rm -rf drawings":                                     asks + " (drawings)",
			"make && rm -r ./drawings/":                           asks,
			"cd drawings && rm -rf *":                             asks,
			"rm -rf draw*":                                        asks,
			"rm -rf link/":                                        asks,
			"find drawings -delete":                               asks,
			"npx rimraf mine drawings":                            asks,
			"npm create vite drawings -- --overwrite":             asks,
			"git stash && rm -rf drawings":                        asks,
			"git add mine && git commit -m x && rm -rf drawings":  asks,
			"git stash -u; make; git stash pop; rm -rf drawings":  asks,
			"tar xzf a.tgz -C . && rm -rf drawings":               asks,
			"cp -t drawings a.txt && rm -rf drawings":             asks,
			"find . -type d -name drawings -exec rm -rf {} +":     asks,
			"find . -type d -name mine -exec rm -rf {} +":         passes,
			"find . -path ./mine/a -exec rm -rf {} +":             passes,
			"mv -t mine drawings/* && rm -rf drawings":            passes,
			"tar czf /tmp/a.tgz drawings && rm -rf drawings":      passes,
			"git add draw* && git commit -m x && rm -rf drawings": passes,
			"rm drawings/*":                                       "1 untracked file",
			"mv drawings/a . && rm -rf drawings":                  "1 untracked file",
			"rm -rf out":                                          "1 untracked file",
			"rm -rf out/*":                                        passes,
			"rm -rf link mine cache src gone":                     passes,
			"rm -rf notes.txt drawings/1.svg":                     passes,
			"mv drawings/* src && rm -rf drawings":                passes,
			"git stash -u && rm -rf drawings":                     passes,
			"git add . && git commit -m x && rm -rf drawings":     passes,
			"git rm -rf drawings":                                 passes,
			"ssh host rm -rf drawings":                            passes,
		}},
		{"changed", `echo 2 > src/main.go; old src; echo 2 > a.txt`, map[string]string{
			"rm -rf src":                           "1 changed file",
			"git rm -rf src":                       "1 changed file",
			"git restore src/main.go":              "discard 1 changed file from over an hour ago",
			"git checkout a.txt src/main.go":       "1 changed file",
			"git checkout main -- 'src/*.go'":      "1 changed file",
			"git checkout src":                     "1 changed file",
			"git restore a.txt":                    passes,
			"git commit -m x && rm -rf src":        "1 changed file",
			"git stash push a.txt && rm -rf src":   "1 changed file",
			"git diff --stat > /tmp/a; rm -rf src": "1 changed file",
			"git commit -am x && rm -rf src":       passes,
			"git stash -m wip -- src; rm -rf src":  passes,
			"git diff > /tmp/a.patch; rm -rf src":  passes,
			"git restore --staged src/main.go":     passes,
			"git checkout main":                    passes,
			"git stash; git restore src/main.go":   passes,

			"git show HEAD:src/main.go > src/main.go":              "discard 1 changed file from over an hour ago",
			"cd src && git cat-file -p :./main.go > main.go":       "1 changed file",
			"git show HEAD:a.txt > a.txt":                          passes,
			"git show HEAD:src/main.go > /tmp/main.go":             passes,
			"git show HEAD:src/main.go >> src/main.go":             passes,
			"cp src/main.go x; git show :src/main.go >src/main.go": passes,
		}},
		{"staged", `echo 2 > a.txt; git add a.txt; old a.txt`, map[string]string{
			"git restore a.txt": passes, "git restore -SW a.txt": "1 changed file", "git checkout HEAD a.txt": "1 changed file",
		}},
		{"nested repositories", `mkdir -p cache/deep; for name in pushed ahead dirty stashed cache/deep/ignored; do git clone -q . $name; done
			(cd ahead; commit b); (cd cache/deep/ignored; commit b); echo 2 > dirty/a.txt; (cd stashed; echo 2 > a.txt; git stash -q)
			git worktree add -q tree; (cd tree; commit t); old pushed ahead dirty stashed cache tree
			git init -q mine; (cd mine; commit m)
			git init -q copied; (cd copied; export GIT_COMMITTER_DATE=2020-01-01T00:00:00; commit c)`, map[string]string{
			"rm -rf pushed mine tree dirty/.git ahead/*": passes,
			"rm -rf copied":     "1 unpushed commit",
			"rm -rf ahead":      "1 unpushed commit",
			"rm -rf ahead/.git": "1 unpushed commit",
			"rm -rf cache":      "1 unpushed commit",
			"rm -rf dirty":      "1 changed file",
			"rm -rf stashed":    "1 stash",
		}},
	})
}

func TestACheckoutBelowAFolderThatIsNoRepository(t *testing.T) {
	p := inProject(t, `mkdir ../work; cp -R . ../work/shop; old ../work`)
	p.call.Cwd += "/../work"
	p.call.Cwd = filepath.Clean(p.call.Cwd)
	for _, command := range []string{"rm -rf shop", "rm -rf shop/.git"} {
		if got := p.judge(command); got.Rule != deleteUncommitted.ID {
			t.Errorf("%s: got %+v", command, got)
		}
	}
}

func TestACopyOfTheRepositoryInATempFolder(t *testing.T) {
	const copyAndRewrite = "cp -R %s /tmp/no-such-copy && cd /tmp/no-such-copy && git filter-repo --path src"
	checkSituations(t, []situation{{"copies", `git worktree add -q ../tree`, map[string]string{
		fmt.Sprintf(copyAndRewrite, "."):       passes,
		fmt.Sprintf(copyAndRewrite, "../tree"): unproved,
	}}})
}

func TestLaravelsTestEnvironmentMustExist(t *testing.T) {
	const command = "php artisan migrate:fresh --env=testing"
	checkSituations(t, []situation{
		{"missing", "touch .env", map[string]string{command: unproved}},
		{"present", "touch .env .env.testing", map[string]string{command: passes}},
	})
}

// fingerprint describes every file under a folder.
func fingerprint(t *testing.T, dir string) string {
	t.Helper()
	var all strings.Builder
	err := filepath.WalkDir(dir, func(path string, entry fs.DirEntry, err error) error {
		if err != nil {
			return err
		}
		info, err := entry.Info()
		if err == nil {
			all.WriteString(path + " " + info.ModTime().String() + "\n")
		}
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	return all.String()
}

func TestAskingRunsNothingAndChangesNothing(t *testing.T) {
	p := inProject(t, withSubmodule+`printf '* filter=f diff=d\nb filter=p\n' > .gitattributes; git add .; commit b
		git checkout -qb side; commit c; remote; git checkout -q main; git worktree add -q ../tree
		cp .gitattributes lib; mkdir old; touch old/work
		trap=$PWD/../trap; printf '#!/bin/sh\ntouch "%s/ran"\ncat\n' "$PWD" > $trap; chmod +x $trap
		old a.txt b src old lib/l ../tree/a.txt
		for repository in . lib; do
			hooks=$(git -C $repository rev-parse --absolute-git-dir)/hooks; mkdir -p $hooks
			for hook in post-index-change reference-transaction post-checkout pre-auto-gc; do cp $trap $hooks/$hook; done
			for key in core.fsmonitor core.pager pager.status pager.clean core.sshCommand core.alternateRefsCommand \
				diff.external diff.d.textconv diff.d.command filter.f.clean filter.f.smudge filter.p.process \
				gpg.program remote.origin.uploadpack credential.helper; do git -C $repository config $key $trap; done
			for key in filter.f.required status.submoduleSummary core.untrackedCache log.showSignature \
				remote.origin.promisor; do git -C $repository config $key true; done
		done
		git config extensions.partialClone origin`)
	user := filepath.Dir(p.call.Cwd)
	before := fingerprint(t, user)
	for command, want := range map[string]event.Decision{
		"git reset --hard":                            event.Pass,
		"git reset --hard side":                       event.Pass,
		"git reset --hard " + strings.Repeat("a", 40): event.Ask,
		"git checkout side -- .":                      event.Pass,
		"git restore a.txt":                           event.Pass,
		"git clean -ffdx":                             event.Ask,
		"git branch -D side":                          event.Pass,
		"git push origin :side":                       event.Ask,
		"git worktree remove -f ../tree":              event.Pass,
		"rm -rf lib old":                              event.Ask,
	} {
		if got := p.judge(command); got.Decision != want {
			t.Errorf("%s: got %+v", command, got)
		}
	}
	if fingerprint(t, user) != before {
		t.Errorf("files changed: %s", sh(t, user, "find . -newer project/.git/config"))
	}
	sh(t, p.call.Cwd, "git status >/dev/null </dev/null || true; test -e ran")
}

var quotedCommand = regexp.MustCompile("`([^`]+)`")

// TestAdviceLosesNothing runs the advice, and never the command that was refused.
func TestAdviceLosesNothing(t *testing.T) {
	const work = `git branch merged; remote; commit b; git worktree add -q --detach ../tree; (cd ../tree; commit t; echo tree-work > a.txt)
		git clone -q ../remote.git '../my other'; (cd '../my other'; commit theirs; git push -q; echo other-work > a.txt); git fetch -q
		echo changed-work > a.txt; echo staged-work > src/main.go; git add src; echo new-work > new; echo ignored-work > .env`
	// Everything is listed if it is in a file, or can be reached from a ref or a work tree's HEAD.
	const everything = `for dir in project tree 'my other' remote.git; do (cd "$dir"
		git log --all --format="$dir %H" -m -p | sed -n "/^$dir /p; s/^+\(.*-work\)/\1/p"; grep -rhs -e -work --exclude-dir=.git --exclude-dir=hooks . || true); done`
	for command, c := range map[string]struct {
		pieces     int
		thenPasses bool
	}{
		"git reset --hard":                   {1, true},
		"git reset --hard HEAD":              {1, true},
		"git reset --hard origin/main":       {2, true},
		"git fetch; git reset --hard HEAD~1": {1, false},
		"git -C '../my other' reset --hard":  {1, true},
		"git checkout -- .":                  {1, true},
		"git clean -fdx -e x":                {1, false},
		"git pull; git branch -D merged":     {1, false},
		"git worktree remove -f ../tree":     {2, true},
		"git push -f origin main":            {1, false},
		"git push origin +main":              {1, false},
		"git stash drop":                     {0, false},
		"git submodule deinit -f .":          {0, false},
		"git filter-repo":                    {0, false},
		"rm -rf .":                           {0, false},
	} {
		t.Run(command, func(t *testing.T) {
			p := inProject(t, work)
			user := filepath.Dir(p.call.Cwd)
			before := sh(t, user, everything)
			answer := p.judge(command)
			pieces := quotedCommand.FindAllStringSubmatch(answer.Reason, -1)
			if len(pieces) != c.pieces || strings.Contains(answer.Question, "`") {
				t.Fatalf("got %+v", answer)
			}
			for _, piece := range pieces {
				if got := p.judge(piece[1]); got.Decision != event.Pass {
					t.Fatalf("%s breaks %s", piece[1], got.Rule)
				}
				// Git may refuse, as it does a lease on commits that were only fetched.
				output := sh(t, p.call.Cwd, piece[1]+" || true")
				after := sh(t, user, everything)
				for line := range strings.Lines(before) {
					if !strings.Contains(after, line) || strings.Contains(output, "usage:") {
						t.Fatalf("%s lost %s%s", piece[1], line, output)
					}
				}
			}
			if got := p.judge(command); (got.Decision == event.Pass) != c.thenPasses {
				t.Errorf("after the advice: %+v", got)
			}
		})
	}
}

func TestNoStashIsAdvisedForFilesThatItWouldMiss(t *testing.T) {
	p := inProject(t, `git update-index --assume-unchanged a.txt; echo 2 > a.txt`)
	if got := p.judge("git reset --hard"); got.Decision != event.Ask || strings.Contains(got.Reason, "`") {
		t.Errorf("got %+v", got)
	}
}
