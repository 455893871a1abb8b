package secrets

import (
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

func TestGoSourceRaisesNoAlarmOutsideItsKeyFixtures(t *testing.T) {
	root, err := exec.Command("go", "env", "GOROOT").Output()
	if err != nil {
		t.Fatal(err)
	}
	tree := os.DirFS(filepath.Join(strings.TrimSpace(string(root)), "src"))
	scanned := 0
	err = fs.WalkDir(tree, ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || !entry.Type().IsRegular() {
			return err
		}
		text, err := fs.ReadFile(tree, name)
		scanned++
		isFixture := strings.HasPrefix(name, "crypto/") &&
			(strings.HasSuffix(name, "_test.go") || strings.HasSuffix(name, ".pem") || strings.Contains(name, "/testdata/"))
		if found := Find(name, string(text)); len(found) > 0 && !isFixture {
			t.Errorf("%s: %v", name, found)
		}
		return err
	})
	if err != nil || scanned < 1000 {
		t.Errorf("scanned %d files: %v", scanned, err)
	}
}
