package shell

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
)

var testEnv = Env{Dir: "/p", Home: "/home/dev"}

// describe parses a line and joins what show says about each command. "?" stands for Unknown.
func describe(t *testing.T, line string, show func(Command) string) string {
	t.Helper()
	commands, err := Parse(line, testEnv)
	if err != nil {
		t.Fatalf("Parse(%q): %v", line, err)
	}
	var parts []string
	for _, c := range commands {
		if part := show(c); part != "" {
			parts = append(parts, part)
		}
	}
	return strings.ReplaceAll(strings.Join(parts, "; "), Unknown, "?")
}

func expect(t *testing.T, cases [][2]string, show func(Command) string) {
	t.Helper()
	for _, c := range cases {
		if got := describe(t, c[0], show); got != c[1] {
			t.Errorf("%s\n got %s\nwant %s", c[0], got, c[1])
		}
	}
}

func argv(c Command) string { return Join(append([]string{c.Name}, c.Args...)) }

var unwrapCases = [][2]string{
	{`/bin/ls -l "a b" c\ d $'e\tf' ""`, "ls -l 'a b' 'c d' 'e\tf' ''"},
	{`sudo -u root env A=1 timeout -s KILL 5 nice -n 3 make`, "make"},
	{`sudo -Eu postgres sudo -upostgres a`, "a"},
	{`bash -lc 'a && b'`, "a; b"},
	{`bash -euo pipefail -c 'a "$1"' name one`, "a one"},
	{`bash script.sh`, "bash script.sh"},
	{`bash -n -c a`, "bash -n -c a"},
	{`command -v a`, "command -v a"},
	{`eval "a $HOME"`, "a /home/dev"},
	{"sh <<'EOF'\na $USER\nEOF", "a dev"},
	{`echo 'a; b' | sudo sh`, "echo 'a; b'; a; b"},
	{`curl x | sh`, "curl x; sh"},
	{"cat <<'EOF'\n$(a)\nEOF", "cat"},
	{"cat <<EOF\n$(a)\nEOF", "a; cat"},
	{"a `b` <(c) $((1+$(d))) ${x:-$(e)}", "b; c; d; e; a ? /dev/stdin ? ?"},
	{`x=1; y=($x 2); a $x "${y[@]}" $z ${z:-3} ${z:?}`, "a 1 1 2 ?∅ 3 ?"},
	{`a ~ ~/b '~' {c,d}{1,2} e{1..9}`, "a /home/dev /home/dev/b '~' c1 c2 d1 d2 e?"},
	{`a "$(dirname "$(pwd)")" ${HOME%/*}`, "pwd; dirname /p; a / /home"},
	{`for x in 1 2; do a $x; done`, "a 1; a 2"},
	{`if a; then b; else c; fi; case x in y) d;; esac; while e; do f; done`, "a; b; c; d; e; f"},
	{`f() { a "$@"; }; g() { b; }; f 1 2`, "a 1 2"},
	{`trap 'a' EXIT`, "a"},
	{`git --no-pager -c a=b -C x push -f`, "git push -f"},
	{`git submodule foreach --recursive 'a; b'`, "git submodule foreach --recursive 'a; b'; a; b"},
	{`npx -y prisma@5 generate; pnpm --filter web exec vitest; uv run --with x pytest`, "prisma generate; vitest; pytest"},
	{`docker compose -f c.yml exec -T db psql app`, "psql app"},
	{`kubectl -n x exec -it pod -c main -- a -b`, "a -b"},
	{`mise exec -- go test; mise x go@1 node@2 -- a; mise x go@1 -c 'b; c'; mise x go@1`, "go test; a; b; c; mise x go@1"},
	{`nix develop .#x -c a; fnm exec --using=20 b; devbox run -- c; rtk git push; rtk proxy d`, "a; b; c; git push; d"},
	{`ssh -p 22 host 'a | b'`, "a; b"},
	{`printf '%s\n' 1 2 | xargs -n1 a`, `printf '%s\n' 1 2; a 1 2`},
	{`b | xargs -I% sh -c 'a %'`, "b; a ?"},
	{`find . -delete -name x`, "find . -delete -name x; rm -- ./**"},
	{`find a -name x -o -name y | xargs b`, "find a -name x -o -name y; b a/**/x a/**/y"},
	{`find / ! -name x -exec a {} +`, "find / ! -name x -exec a '{}' +; a /**"},
	{`find . -path ./v -prune -o -empty -delete`, "find . -path ./v -prune -o -empty -delete; rm -- ./**/?"},
	{`ls | while read -r f; do a "$f"; done`, "ls; read -r f; a *"},
	{`printf '%s\n' 1 2 | while IFS= read -r f || [ -n "$f" ]; do a $f; done`,
		`printf '%s\n' 1 2; read -r f; [ -n 1 ]; a 1; read -r f; [ -n 2 ]; a 2`},
	{`f() { for x; do a $x; done; }; f 1 2`, "a 1; a 2"},
	{`a ~ann ~ann/b ./~ann ~ann"x" ~1`, "a /home/ann /home/ann/b './~ann' '~annx' '~1'"},
	{`parallel 'a {}; b' ::: 1 'x y'`, "a 1; b; a 'x y'; b"},
	{`parallel 'a -r' ::: 1; parallel a {}/x ::: 2; parallel ::: 'a 3'`, "a -r 1; a 2/x; a 3"},
	{`echo 1 | xargs -i sh -c 'a {}'; echo 2 | xargs -i@ a @; echo 3 | xargs --replace a x{}`, "echo 1; a 1; echo 2; a 2; echo 3; a x3"},
	{`a $(git ls-files -o) $(git ls-files -o src '*.rej')`, "git ls-files -o; git ls-files -o src *.rej; a ?∗ ./src/?∗ ?"},
	{`git status -s | grep '^??' | cut -c4- | xargs a`, "git status -s; grep ^??; cut -c4-; a ?∗"},
	{`a ${(U)x}`, "a ?∅"},
}

func TestUnwrapping(t *testing.T) { expect(t, unwrapCases, argv) }

func TestWorkingDirectory(t *testing.T) {
	expect(t, [][2]string{
		{`a; cd x && a; cd ..; a; cd; a; cd -; a`, "/p; /p/x; /p; /home/dev; /p"},
		{`(cd x; a); a; cd y | a; bash -c 'cd z'; a`, "/p/x; /p; /p; /p"},
		{`pushd /x; a; popd; a`, "/x; /p"},
		{`env -C x a; a`, "/p/x; /p"},
		{`cd x || cd /; a`, "/p/x"},
		{`cd "$(b)/.."; a`, "?"},
		{`ssh host a`, "?"},
	}, func(c Command) string {
		if c.Name != "a" {
			return ""
		}
		return c.Dir
	})
}

func TestStatus(t *testing.T) {
	expect(t, [][2]string{
		{`a`, "a owned"},
		{`time sudo bash -c '(a)' 2>&1`, "a owned"},
		{`a && b`, "a shared; b shared"},
		{`a; b`, "a hidden; b owned"},
		{`a | b`, "a hidden; b owned"},
		{`a || b`, "a hidden; b hidden"},
		{`a && b || c`, "a hidden; b hidden; c hidden"},
		{`a || b && c`, "a hidden; b hidden; c shared"},
		{`a &`, "a hidden"},
		{`! a`, "a hidden"},
		{`b $(a)`, "a hidden; b owned"},
		{`if a; then b; fi`, "a hidden; b hidden"},
		{`set -o pipefail; a | b`, "a shared; b shared"},
		{`set -e; a; b && c; d`, "a shared; b hidden; c hidden; d shared"},
		{`set -e; set +e; a; b`, "a hidden; b shared"},
		{`(set -e; a; b) && c`, "a hidden; b shared; c shared"},
		{`a || exit 1; b`, "a shared; b shared"},
		{`a || exit 0; b`, "a hidden; b hidden"},
		{`docker run -d image a`, "a hidden"},
	}, func(c Command) string {
		if len(c.Name) > 1 {
			return ""
		}
		return c.Name + " " + [...]string{"hidden", "shared", "owned"}[c.Status]
	})
}

func TestWrites(t *testing.T) {
	expect(t, [][2]string{
		{`echo a > f 2>&1; echo b >> g 2> /dev/null`, `replace /p/f "a\n"; append /p/g "b\n"`},
		{`> f`, `replace /p/f ""`},
		{"cat <<EOF | tee -a f\n$HOME \\$x\nEOF", `append /p/f "/home/dev $x\n"`},
		{`printf 'k=%s\n' 1 2 > f`, `replace /p/f "k=1\nk=2\n"`},
		{`sed -i '' s/a/b/ f; sed -n p g; perl -pi -e x h`, `edit /p/f ""; edit /p/h ""`},
		{`mv a d/; cp a b`, `remove /p/a ""; replace /p/d/a ""; replace /p/b ""`},
		{`dd if=a of=b`, `replace /p/b ""`},
		{"cd x && apply_patch <<'EOF'\n*** Begin Patch\n*** Add File: f\n+a\n*** End Patch\nEOF", `replace /p/x/f "a\n"`},
	}, func(c Command) string {
		var parts []string
		for _, w := range c.Writes() {
			parts = append(parts, fmt.Sprintf("%s %s %q", [...]string{"replace", "append", "edit", "remove"}[w.Kind], w.Path, w.Text))
		}
		return strings.Join(parts, "; ")
	})
}

const testPatch = `*** Begin Patch
*** Update File: a.go
*** Move to: b.go
@@ func main() {
 one
-two
+three
 four
+five
*** Delete File: c.go
*** End Patch`

func TestPatch(t *testing.T) {
	want := []Write{
		{Path: "a.go", Kind: Remove},
		{Path: "b.go", Kind: Edit, Text: "three\n", After: "one"},
		{Path: "b.go", Kind: Edit, Text: "five\n", After: "four"},
		{Path: "c.go", Kind: Remove},
	}
	if diff := cmp.Diff(want, Patch(testPatch)); diff != "" {
		t.Error(diff)
	}
}

func TestLinesBeforeASyntaxErrorAreListed(t *testing.T) {
	commands, err := Parse("a\nb 'c", testEnv)
	if err == nil || errors.Is(err, errLimit) || len(commands) != 1 || commands[0].Name != "a" || commands[0].Status != Hidden {
		t.Errorf("got %+v, %v", commands, err)
	}
}

var pastLimits = map[string]string{
	"size":          strings.Repeat("a", MaxSize+1),
	"subshells":     strings.Repeat("( ", 500_000),
	"substitutions": strings.Repeat("a $(", maxDepth) + strings.Repeat(")", maxDepth),
	"wrappers":      strings.Repeat("sudo ", maxDepth) + "a",
	"evals":         strings.Repeat("eval ", 10_000) + "a",
	"chain":         strings.Repeat("a && ", MaxSteps) + "a",
	"statements":    strings.Repeat("a;", MaxSize/2),
	"words":         strings.Repeat("a ", MaxSize/2),
	"doubling":      "a=xx" + strings.Repeat("; a=$a$a", 60),
	"braces":        "a " + strings.Repeat("{a,b}", 20),
	"many braces":   "a {" + strings.Repeat("{a,b},", maxBraces) + "c}",
	"empty parts":   "for i in " + strings.Repeat("x ", 32) + "; do a " + strings.Repeat("{a,b}", 8) + strings.Repeat(`""`, 5000) + "; done",
	"shared input":  "for i in " + strings.Repeat("x ", 32) + "; do a; done <<E\n" + strings.Repeat("x\n", MaxSize/3) + "E",
	"format":        "printf " + strings.Repeat("x", 1<<20) + "%s " + strings.Repeat("a ", 100),
	"unknown inner": `sh -c "$(b); ` + strings.Repeat("( ", 100_000) + `"`,
	"loops":         strings.Repeat("for a in 1 2 3 4 5 6 7 8; do ", 12) + "b" + strings.Repeat("; done", 12),
}

func TestLimits(t *testing.T) {
	for name, line := range pastLimits {
		commands, err := Parse("first\n"+line, testEnv)
		if !errors.Is(err, errLimit) || len(commands) == 0 || commands[0].Name != "first" {
			t.Errorf("%s: got %d commands and %v", name, len(commands), err)
		}
	}
}

func TestPastTheDeadline(t *testing.T) {
	if _, err := Parse("a", Env{Deadline: time.Unix(1, 0)}); !errors.Is(err, errLimit) {
		t.Errorf("got %v", err)
	}
}

func TestNoItemOfALongListIsDropped(t *testing.T) {
	for _, format := range []string{
		`a {%s}`,
		`for x in %s; do a $x; done`,
		`find %s -exec a {} +`,
		`printf '%%s\n' %s | xargs -I{} a {}`,
		`printf '%%s\n' %s | while read x; do a $x; done`,
		`parallel 'a {}' ::: %s`,
	} {
		items := strings.Repeat("b ", 300) + "last"
		if strings.Contains(format, "{%s}") {
			items = strings.ReplaceAll(items, " ", ",")
		}
		got := describe(t, fmt.Sprintf(format, items), argv)
		if last := got[strings.LastIndex(got, ";")+1:]; !strings.Contains(last, "last") {
			t.Errorf("%s ends in %s", format, last)
		}
	}
}

func TestUncertainty(t *testing.T) {
	for line, want := range map[string]bool{
		`cd x; a`:                       false,
		`b && cd x && a`:                false,
		`cd x || exit; a`:               false,
		`if b; then a; fi`:              false,
		`for x in 1; do a; done`:        false,
		`b && cd x; a`:                  true,
		`b && cd x || a`:                true,
		`b || cd x; a`:                  true,
		`b && d=x; a`:                   true,
		`if b; then cd x; fi; a`:        true,
		`f() { return; cd x; }; f; a`:   true,
		`while b; do a; done`:           true,
		`for x in *; do a; done`:        true,
		`trap a EXIT`:                   true,
		`a &`:                           true,
		`export CDPATH=/x; cd y; a`:     true,
		`git -C link/.. bisect run a x`: true,
	} {
		commands, _ := Parse(line, testEnv)
		if got := commands[len(commands)-1].Uncertain; got != want {
			t.Errorf("%s: got %v", line, got)
		}
	}
}

func TestCustomGit(t *testing.T) {
	for line, want := range map[string]bool{
		`GIT_PAGER=cat git --no-pager -C x -c color.ui=false status`: false,
		`git --git-dir=x status`:                                     true,
		`git -c core.worktree=x status`:                              true,
		`GIT_DIR=x sh -c 'git status'`:                               true,
		`export GIT_WORK_TREE=x; git status`:                         true,
	} {
		commands, _ := Parse(line, testEnv)
		if got := commands[len(commands)-1].CustomGit; got != want {
			t.Errorf("%s: got %v", line, got)
		}
	}
}

func FuzzParse(f *testing.F) {
	for _, c := range unwrapCases {
		f.Add(c[0])
	}
	f.Add(testPatch)
	f.Fuzz(func(t *testing.T, line string) {
		commands, err := Parse(line, testEnv)
		if err == nil && !Parses(line) {
			t.Error("a line that is not well formed gave no error")
		}
		for _, c := range commands {
			c.Writes()
		}
		Patch(line)
		Outline(line)
	})
}

// FuzzWrapping checks that no stack of wrappers changes the command inside.
func FuzzWrapping(f *testing.F) {
	f.Add("a 'b' $c", []byte{0, 1, 2, 3, 4, 5})
	f.Fuzz(func(t *testing.T, arg string, layers []byte) {
		if len(layers) > 6 || len(arg) > 100 || arg != strings.ToValidUTF8(arg, "") || strings.ContainsAny(arg, "\x00\r") {
			t.Skip()
		}
		line := Join([]string{"tool", arg})
		for _, layer := range layers {
			prefix := [][]string{{"sh", "-c"}, {"eval"}, {"sudo", "bash", "-lc"}, {"ssh", "host"}, {"env", "A=1", "zsh", "-c"}, {"su", "-c"}}[layer%6]
			line = Join(append(prefix, line))
		}
		commands, err := Parse(line, testEnv)
		if err != nil || len(commands) != 1 || commands[0].Name != "tool" || !slices.Equal(commands[0].Args, Args{arg}) {
			t.Errorf("Parse(%q) = %+v, %v", line, commands, err)
		}
	})
}

func BenchmarkParse(b *testing.B) {
	for b.Loop() {
		_, _ = Parse(`cd api && FOO=1 go test ./... 2>&1 | tail -40`, testEnv)
	}
}

func BenchmarkPastLimits(b *testing.B) {
	for name, line := range pastLimits {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				_, _ = Parse(line, testEnv)
			}
		})
	}
}

func TestOutlineHidesWhatIsStoredOrReadAsAPassword(t *testing.T) {
	for line, want := range map[string]string{
		`sudo -u bob timeout 5 echo private > a`: `sudo -u bob timeout 5 echo … > a`,
		`env A=1 \echo private > a`:              `env A=1 \echo … > a`,
		`echo private | ssh web 'cat >a'`:        `echo … | ssh web 'cat >a'`,
		`echo private | mysql -u root -p`:        `echo *** | mysql -u root -p`,
		`echo private | vercel env update A`:     `echo *** | vercel env update A`,
		`P=private; D=out; sudo -S ls $D <<< $P`: `P=***; D=out; sudo -S ls $D <<< ***`,
		`echo shown | grep login`:                `echo shown | grep login`,
		`echo shown | ssh web 'wc >/dev/null'`:   `echo shown | ssh web 'wc >/dev/null'`,
	} {
		if got := Outline(line); got != want {
			t.Errorf("Outline(%s) = %s, want %s", line, got, want)
		}
	}
}
