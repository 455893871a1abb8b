package report

import (
	"strings"
	"testing"

	"telltale/internal/git"
)

func FuzzUnchangedTextIsNoFinding(f *testing.F) {
	f.Add("a_test.go", "func TestA(t *testing.T) {\n\tt.Skip()\n}")
	f.Add("a.test.js", "it.only('adds', () => {}) // eslint-disable-line")
	f.Add("Makefile", "test: build # all\n\tgo test ./... || true\nA := b")
	f.Add("package.json", `{"scripts": {"test": ["jest", 1]}}`)
	f.Fuzz(func(t *testing.T, path, text string) {
		var lines []git.Line
		for i, line := range strings.Split(text, "\n") {
			lines = append(lines, git.Line{Number: i + 1, Text: line})
		}
		moved := []git.Change{{Path: path, OldPath: path, Added: lines, Removed: lines}}
		found := append(markedLines(t.Context(), moved), deletedTests(moved)...)
		found = append(found, differences(path, testScripts(text), testScripts(" \n"+text+"\n"))...)
		found = append(found, differences(path, testRecipes(text), testRecipes(strings.ReplaceAll(text, "\n", "\r\n")))...)
		if len(found) > 0 {
			t.Errorf("found %+v", found)
		}
	})
}
