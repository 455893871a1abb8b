package fsutil

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
)

// Exists reports whether a path leads to anything.
func Exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}

// List returns the paths in a folder, sorted. A folder that is missing is empty.
func List(folder string) ([]string, error) {
	entries, err := os.ReadDir(folder)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	paths := make([]string, len(entries))
	for i, entry := range entries {
		paths[i] = filepath.Join(folder, entry.Name())
	}
	return paths, err
}

// Within reports whether a clean path is a folder or lies below it, by spelling alone. Nothing is within "".
func Within(path, folder string) bool {
	if path == "" || folder == "" {
		return false
	}
	return strings.HasPrefix(path+"/", strings.TrimSuffix(folder, "/")+"/")
}

// Below returns what is left of an absolute path inside a folder.
// It asks the file system, so links and capitals do not matter.
func Below(path, folder string) (rest string, inside bool) {
	want, err := os.Stat(folder)
	if err != nil || !filepath.IsAbs(path) {
		return "", false
	}
	for path = filepath.Clean(path); ; path = filepath.Dir(path) {
		if info, err := os.Stat(path); err == nil && os.SameFile(info, want) {
			return rest, true
		}
		if path == filepath.Dir(path) {
			return "", false
		}
		rest = filepath.Join(filepath.Base(path), rest)
	}
}
