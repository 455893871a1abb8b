package focus

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"telltale/internal/home"
)

func write(t testing.TB, path, text string) {
	t.Helper()
	if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o700), os.WriteFile(path, []byte(text), 0o700)); err != nil {
		t.Fatal(err)
	}
}

func TestEditorWindows(t *testing.T) {
	shop := workspace{"shop", []string{"/home/dev/shop"}}
	for name, test := range map[string]struct {
		folder string
		open   []workspace
		// titles has the right one last.
		titles []string
		err    error
	}{
		"a look-alike folder":     {"/home/dev/shop", nil, []string{"a.go — shop-old", "shop.md — notes", "● a.go — shop — Work"}, nil},
		"the deepest window":      {"/home/dev/shop/api/v2", nil, []string{"a.go - shop - Cursor", "b.go - api - Cursor"}, nil},
		"a window above":          {"/home/dev/shop/api", nil, []string{"Welcome", "shop"}, nil},
		"other capitals":          {"/home/dev/SHOP", []workspace{shop}, []string{"blog", "a.go — Shop"}, nil},
		"a separator in the name": {"/home/dev/shop - copy", nil, []string{"a.go — shop", "a.go — shop - copy"}, nil},
		"a remote twin":           {"/home/dev/shop", nil, []string{"shop [SSH: box]", "shop (Workspace)"}, nil},
		"a whole name first":      {"/home/dev/shop", nil, []string{"shop (Workspace)", "shop"}, nil},
		"a branch of that name":   {"/home/dev/shop", nil, []string{"blog [shop]", "shop [main]"}, nil},
		"several roots in Zed":    {"/home/dev/shop", nil, []string{"blog — a.go", "api, shop — a.go"}, nil},
		"twins in JetBrains":      {"/home/dev/b/api", nil, []string{"api [~/a/api] – a.go", "api [~/b/api] – a.go"}, nil},
		"a multi-root workspace": {
			"/home/dev/shop/api", []workspace{shop, {"all (Workspace)", []string{"/srv/x", "/home/dev/shop/api"}}},
			[]string{"shop", "a.go — all (Workspace)"}, nil,
		},
		"opened through a link": {"/home/dev/shop", []workspace{{"current", shop.roots}}, []string{"shop", "current"}, nil},
		"two of one name":       {"/home/dev/b/api", nil, []string{"a.go — api", "b.go — api"}, errSeveralWindows},
		"a namesake elsewhere":  {"/srv/shop", []workspace{shop}, []string{"shop", "blog"}, errNoTitle},
		"the folder of homes":   {"/home/dev/shop", nil, []string{"home", "blog"}, errNoTitle},
	} {
		var windows []window
		for _, title := range test.titles {
			windows = append(windows, window{title: title})
		}
		got, err := Target{Names: projectNames(test.folder, "/home/dev", test.open)}.choose(listing{windows: windows})
		if !errors.Is(err, test.err) || err == nil && got != windows[len(windows)-1] {
			t.Errorf("%s: chose %q, %v", name, got.title, err)
		}
	}
}

// listed is what the Accessibility script prints. An empty menu entry is a separator.
func listed(windows, menu []string) string {
	var answer strings.Builder
	for _, title := range windows {
		answer.WriteString(onThisSpace + fieldEnd + fieldEnd + title + recordEnd)
	}
	for _, title := range menu {
		answer.WriteString(inWindowMenu + fieldEnd + fieldEnd + title + recordEnd)
	}
	return answer.String() + "\n"
}

func TestScriptedApps(t *testing.T) {
	const hostile = `" & (do shell script "id") & " — shop`
	editor := Target{Via: viaAccessibility, Names: []string{"shop"}}
	tab := Target{Via: viaITerm, TTY: "/dev/ttys001"}
	for name, test := range map[string]struct {
		target Target
		answer string
		raised []string
		err    error
	}{
		"on this Space":    {editor, listed([]string{"blog", hostile}, []string{"Zoom", "", "blog", hostile}), []string{onThisSpace, hostile}, nil},
		"on another Space": {editor, listed([]string{"blog"}, []string{"Zoom", "", "blog", "shop"}), []string{inWindowMenu, "shop"}, nil},
		"a twin on another Space": {
			editor, listed([]string{"a — shop"}, []string{"", "a — shop", "b — shop"}), nil, errSeveralWindows,
		},
		"the only window, whatever its title": {editor, listed([]string{"mine"}, []string{"", "mine"}), []string{onThisSpace, "mine"}, nil},
		"the only window that can be seen":    {editor, listed([]string{"blog"}, nil), nil, errNoTitle},
		"a command is not a window":           {editor, listed(nil, []string{"shop", "", "Merge All Windows"}), nil, errNoTitle},
		"a tab by its tty": {
			tab, "a\x1f/dev/ttys0010\x1fzsh\x1eb\x1f/dev/ttys001\x1fclaude\x1e\n", []string{"b", "claude"}, nil,
		},
		"the only tab is another": {tab, "a\x1f/dev/ttys002\x1fzsh\x1e\n", nil, errNoTab},
	} {
		var raised []string
		windowLister := scripted{via: test.target.Via, owner: 40, run: func(s Step, _ context.Context) (string, error) {
			if script := s.Command[2]; !strings.HasPrefix(script, "on run {") || strings.Contains(script, "shop") {
				t.Errorf("%s: the script is %q", name, script)
			}
			if s.Command[3] == "raise" {
				raised = s.Command[5:]
			}
			return test.answer, nil
		}}
		if err := test.target.raise(t.Context(), windowLister); !errors.Is(err, test.err) || !slices.Equal(raised, test.raised) {
			t.Errorf("%s: raised %q, %v", name, raised, err)
		}
	}
}

func TestEveryScriptReportsAMissingPermission(t *testing.T) {
	for _, via := range []Via{viaAccessibility, viaTerminal, viaITerm, viaGhostty} {
		for number, want := range map[int]Permission{-1743: Automation, -1744: Automation, -25211: Accessibility, -1728: ""} {
			_, err := scripted{via: via, run: func(Step, context.Context) (string, error) {
				return "", errors.New("execution error: (-1743) is its title (" + strconv.Itoa(number) + ")\n")
			}}.list(t.Context())
			if got := failure(err).Missing; got != want {
				t.Errorf("%s, error %d: missing %q, want %q", via, number, got, want)
			}
		}
	}
}

// tabs is a terminal that tells no ttys. Its second tab takes its title from what is written to a file.
type tabs struct {
	tty    string
	raised []string
}

func (d *tabs) list(context.Context) (listing, error) {
	written, err := os.ReadFile(d.tty)
	title := "✳ old\x1b[2J"
	if _, set, found := strings.Cut(string(written), "\x1b]2;"); found {
		title = set
	}
	return listing{windows: []window{{id: "a", title: "zsh"}, {id: "b", title: title}}}, err
}

func (d *tabs) raise(_ context.Context, w window) error {
	d.raised = append(d.raised, w.id)
	return nil
}

func TestMarkingATerminalRestoresItsTitle(t *testing.T) {
	d := &tabs{tty: filepath.Join(t.TempDir(), "tty")}
	write(t, d.tty, "")
	if err := (Target{TTY: d.tty}).raise(t.Context(), d); err != nil || !slices.Equal(d.raised, []string{"b"}) {
		t.Fatalf("raised %q, %v", d.raised, err)
	}
	if written, _ := os.ReadFile(d.tty); !strings.HasSuffix(string(written), "\x1b]2;✳ old[2J\a\x1b[23;2t") {
		t.Errorf("the terminal was sent %q", written)
	}
}

func TestWorkspacesAsVSCodeSavesThem(t *testing.T) {
	dir := home.Resolve(t.TempDir())
	write(t, dir+"/real/README", "")
	if err := os.Symlink("real", dir+"/my link"); err != nil {
		t.Fatal(err)
	}
	write(t, dir+"/all.code-workspace", "\uFEFF{\r\n// roots\r\n\"folders\": [{\"path\": \"my link\"}, {\"uri\": \"file:///srv/b\"}, {\"uri\": \"vscode-remote://box/c\"},]} // end")
	write(t, dir+"/1/workspace.json", `{"folders": [{"path": "/srv/a/"}]}`)
	state := strings.ReplaceAll(`{"windowsState": {"lastActiveWindow": {"folder": "file://DIR/my%20link"}, "openedWindows": [
		{"workspaceIdentifier": {"id": "1", "configURIPath": "file://DIR/all.code-workspace"}},
		{"workspaceIdentifier": {"id": "2", "configURIPath": "file://DIR/1/workspace.json"}},
		{"folder": "vscode-remote://ssh-remote%2Bbox/srv/shop"}, {"backupPath": "/empty"}]}}`, "DIR", dir)
	want := []workspace{
		{"all (Workspace)", []string{dir + "/real", "/srv/b"}},
		{"Untitled (Workspace)", []string{"/srv/a"}},
		{"my link", []string{dir + "/real"}},
	}
	if diff := cmp.Diff(want, parseWindowsState([]byte(state)), cmp.AllowUnexported(workspace{})); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
}

func FuzzTitles(f *testing.F) {
	f.Add("a.go — shop — Work", "/home/dev/shop")
	f.Add("api [~/b/api] – a.go", "b/../api/")
	f.Fuzz(func(t *testing.T, title, folder string) {
		twins := []window{{id: "a", title: title}, {id: "b", title: title}}
		if w, err := byTitle(twins, projectNames(folder, "/home/dev", nil)); err == nil {
			t.Errorf("guessed %+v between two of one title", w)
		}
	})
}
