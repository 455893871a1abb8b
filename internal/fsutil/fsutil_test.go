package fsutil

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
)

func TestReadRefusesAndNamesWhatCouldBlockOrFillMemory(t *testing.T) {
	dir := t.TempDir()
	pipe, large := filepath.Join(dir, "pipe"), filepath.Join(dir, "large")
	if err := errors.Join(syscall.Mkfifo(pipe, 0o600), os.WriteFile(large, make([]byte, 11), 0o600)); err != nil {
		t.Fatal(err)
	}
	for path, want := range map[string]error{
		pipe:          ErrNotRegular,
		dir:           ErrNotRegular,
		large:         ErrTooLarge,
		dir + "/none": fs.ErrNotExist,
	} {
		_, err := Read(path, 10)
		if !errors.Is(err, want) || !strings.Contains(err.Error(), path) {
			t.Errorf("%s: got %v, want %v", path, err, want)
		}
	}
	if data, err := Read(large, 11); len(data) != 11 {
		t.Errorf("a file at the limit: %d bytes, %v", len(data), err)
	}
}

func TestReadTextDecodesAsSaved(t *testing.T) {
	path := filepath.Join(t.TempDir(), "text")
	for _, saved := range []string{"hi", "\ufeffhi", "\xff\xfeh\x00i\x00"} {
		if err := os.WriteFile(path, []byte(saved), 0o600); err != nil {
			t.Fatal(err)
		}
		if text, err := ReadText(path, 100); string(text) != "hi" {
			t.Errorf("%q: got %q, %v", saved, text, err)
		}
	}
}

func TestWithin(t *testing.T) {
	for _, c := range []struct {
		path, folder string
		want         bool
	}{
		{"/a/b", "/a", true}, {"/a", "/a/", true}, {"/a", "/", true},
		{"/ab", "/a", false}, {"/a", "", false}, {"", "/", false},
	} {
		if got := Within(c.path, c.folder); got != c.want {
			t.Errorf("Within(%q, %q) = %v", c.path, c.folder, got)
		}
	}
}
