package home

import (
	"os"
	"os/user"
	"path/filepath"
	"testing"
)

func TestHomeUnset(t *testing.T) {
	t.Setenv("HOME", "")
	t.Setenv("TELLTALE_HOME", "")
	currentUser = func() (*user.User, error) { return &user.User{HomeDir: "/home/dev"}, nil }
	t.Cleanup(func() { currentUser = user.Current })
	dir, err := Find()
	if err != nil || dir != "/home/dev/.telltale" || Expand("~/.ssh") != "/home/dev/.ssh" {
		t.Errorf("the home is %q (%v), and ~/.ssh is %q", dir, err, Expand("~/.ssh"))
	}
}

func TestWriteKeepsADanglingLink(t *testing.T) {
	for target, writable := range map[string]bool{"later.json": true, "unmounted/later.json": false} {
		link := filepath.Join(t.TempDir(), "settings.json")
		if err := os.Symlink(target, link); err != nil {
			t.Fatal(err)
		}
		err := WriteFile(link, []byte("text"))
		text, _ := os.ReadFile(link)
		if now, _ := os.Readlink(link); now != target || (err == nil) != writable || (string(text) == "text") != writable {
			t.Errorf("a link to %s now leads to %q and holds %q (%v)", target, now, text, err)
		}
	}
}
