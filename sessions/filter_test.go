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
	{"apply_patch '" + filterPatch + "'", "apply_patch 'a.txt, b/c.go'"},
	{"cat > f <<EOF\nprivate $(date)\nEOF\nmake", "cat >f <<…; make …"},
	{"git commit -m \"$(cat <<'EOF'\nprivate\nEOF\n)\"", `git commit -m "$(cat <<…)" …`},
	{"bash -lc 'cat > f <<EOF\nprivate\nEOF'", "bash -lc 'cat > f <<EOF …'"},
	{`bash -lc $'cat <<EOF\nprivate\nEOF'`, "bash -lc $'cat <<EOF …'"},
	{"# private\nmake\nmake test", "make; make test"},
	{`printf 'a\n'`, `printf 'a\n'`},
	{"echo 'private", "echo"},
	{"echo 'private…", "echo"},
	{"echo 'private …", "echo"},
	{"cat <<EOF\nprivate", "cat"},
	{"echo private | docker login -u me --password-stdin", "echo *** | docker login -u me --password-stdin"},
	{"docker login --password-stdin <<< 'private'", "docker login --password-stdin <<< ***"},
	{"echo private | sudo -kS make install", "echo *** | sudo -kS make install"},
	{"printf '%s' private | tr -d x | gh auth login --with-token", "printf *** | tr -d x | gh auth login --with-token"},
	{"(echo private; echo private) | passwd me", "(echo ***; echo ***) | passwd me"},
	{"yes private | kinit", "yes *** | kinit"},
	{"gpg --passphrase-fd 0 -d a < <(echo private)", "gpg --passphrase-fd 0 -d a < <(echo ***)"},
	{"echo private | ssh web 'sudo -S reboot'", "echo *** | ssh web 'sudo -S reboot'"},
	{`ssh web "echo private | sudo -S reboot"`, `ssh web "echo *** | sudo -S reboot"`},
	{"npm config set //r/:_authToken private", "npm config set //r/:_authToken ***"},
	{"echo 'private\nprivate' > f && make", "echo … > f && make"},
	{"echo -n private… >> f", "echo -n … >> f"},
	{"printf 'private %s' private > f", "printf … > f"},
	{"{ echo private; date; } > f", "{ echo …; date; } > f"},
	{"echo private | sudo tee -a f", "echo … | sudo tee -a f"},
	{"echo private | sort > f", "echo … | sort > f"},
	{"echo 'private' | git apply", "echo … | git apply"},
	{"cat > f <<< private", "cat > f <<< …"},
	{"bash -lc 'echo private > f'", "bash -lc 'echo … > f'"},
	{`bash -lc 'echo '\''private'\'' > f'`, "bash -lc '…'"},
	{"echo shown | wc -c; echo shown >&2; echo shown 2> f > /dev/null", "echo shown | wc -c; echo shown >&2; echo shown 2> f > /dev/null"},
	{"echo shown | sudo wc; grep token <<< shown", "echo shown | sudo wc; grep token <<< shown"},
	{"bash -c 'make; echo shown' > log", "bash -c 'make; echo …' > log"},
	{"TOKEN=$(cat file) make", "TOKEN=*** …"},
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
