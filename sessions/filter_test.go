package sessions

import (
	"encoding/json"
	"strings"
	"testing"
	"unicode/utf8"
)

func refilter(t testing.TB, detail Detail) Detail {
	t.Helper()
	input, err := json.Marshal(detail)
	if err != nil {
		t.Fatal(err)
	}
	return Filter(input)
}

const filterPatch = "*** Begin Patch\n*** Add File: a.txt\n+private\n*** Update File: b/c.go\n-private\n+private\n*** End Patch"

var filteredCommands = [][2]string{
	{"git push origin main", "git push origin main"},
	{"go test ./... > out.txt 2>&1", "go test ./... > out.txt 2>&1"},
	{filterPatch, "a.txt, b/c.go"},
	{"apply_patch <<'EOF'\n" + filterPatch + "\nEOF", "apply_patch <<… a.txt, b/c.go …"},
	{"apply_patch '" + filterPatch + "'", "apply_patch 'a.txt, b/c.go …"},
	{"cat > f <<EOF\nprivate $(date)\nEOF\nmake", "cat >f <<…; make …"},
	{"git commit -m \"$(cat <<'EOF'\nprivate\nEOF\n)\"", `git commit -m "$(cat <<…)" …`},
	{"bash -lc 'cat > f <<EOF\nprivate\nEOF'", "bash -lc 'cat > f <<EOF …"},
	{`bash -lc $'cat <<EOF\nprivate\nEOF'`, "bash -lc $'cat <<EOF …"},
	{"# private\nmake\nmake test", "make; make test"},
	{`printf 'a\n'`, `printf 'a\n'`},
	{"echo 'private", "echo"},
	{"cat <<EOF\nprivate", "cat"},
	{"TOKEN=private deploy --password private", "TOKEN=*** deploy --password ***"},
	{"deploy --pass\u202eword private\x1b", "deploy --password ***"},
	{"echo '" + strings.Repeat("a", 300) + "'", "echo '" + strings.Repeat("a", 193) + "…"},
	{"echo " + strings.Repeat("a", 175) + " ghp_" + strings.Repeat("a1", 18), "echo " + strings.Repeat("a", 175) + " ***"},
}

func TestFilterReducesCommands(t *testing.T) {
	for _, c := range filteredCommands {
		if got := refilter(t, Detail{Command: c[0]}).Command; got != c[1] {
			t.Errorf("%q\n got %q\nwant %q", c[0], got, c[1])
		}
	}
}

func TestFilterKeepsOnlyFiveStrings(t *testing.T) {
	got := Filter([]byte(`{"command": ["private"], "content": "private", "path": {"a": "private"}, "file_path": "/a\n/b",
		"url": "me:private@host/a?private", "description": "Log in with token=private"}`))
	want := Detail{FilePath: "/a /b", URL: "***@host/a?***", Description: "Log in with token=***"}
	if got != want {
		t.Errorf("got %+v, want %+v", got, want)
	}
}

func FuzzFilterIsIdempotent(f *testing.F) {
	for _, c := range filteredCommands {
		f.Add(c[0])
	}
	f.Fuzz(func(t *testing.T, text string) {
		once := refilter(t, Detail{Command: text, URL: text, Description: text})
		if twice := refilter(t, once); twice != once {
			t.Errorf("once %q\ntwice %q", once, twice)
		}
		if utf8.RuneCountInString(once.Command) > 200 || strings.ContainsAny(once.Command, "\n\x1b\u202e") {
			t.Errorf("not fit to display: %q", once.Command)
		}
	})
}
