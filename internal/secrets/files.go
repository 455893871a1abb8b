package secrets

import (
	"path/filepath"
	"slices"
	"strings"
)

// fileKind is what a file's name says about the values in it.
type fileKind struct {
	// code is set where a value without quotes is an expression.
	code bool
	// test is set where passwords are invented.
	test bool
	// manual is set where values are shown as examples.
	manual bool
}

func kindOfFile(name string) fileKind {
	return fileKind{code: isSourceCode(name), test: isTest(name), manual: isManual(name)}
}

// excuses reports whether a value that has the form of a secret was plainly typed for this kind of file.
func (k fileKind) excuses(value string) bool {
	if (k.test || k.manual) && isCounting(value) {
		return true
	}
	return k.test && hasInventedWord(value)
}

var testFolders = []string{
	"test", "tests", "__tests__", "spec", "e2e", "testdata", "fixtures", "__fixtures__", "factories", "mocks",
	"__mocks__", "cypress",
}

func isTest(name string) bool {
	folder, base := filepath.Split(name)
	folders := strings.Split(strings.TrimSuffix(folder, "/"), "/")
	if filepath.IsAbs(name) {
		// The folders further up may be above the project.
		folders = folders[len(folders)-1:]
	}
	for _, folder := range folders {
		if slices.Contains(testFolders, folder) || strings.HasSuffix(folder, "Tests") {
			return true
		}
	}
	return strings.HasPrefix(base, "test_") || strings.HasPrefix(base, "test-") || containsAny(base+".",
		"_test.", ".test.", "_spec.", ".spec.", "-spec.", ".cy.", ".stories.", "Test.", "Tests.", "tests.", "conftest.")
}

func isManual(name string) bool {
	return containsAny(filepath.Base(name)+".", ".md.", ".mdx.", ".rst.", ".adoc.", ".example.", ".sample.", ".template.")
}

func isSourceCode(name string) bool {
	switch filepath.Ext(name) {
	case ".go", ".py", ".js", ".jsx", ".mjs", ".cjs", ".ts", ".tsx", ".rs", ".swift", ".java", ".kt", ".scala",
		".rb", ".php", ".c", ".h", ".cc", ".cpp", ".m", ".cs", ".dart", ".ex", ".exs", ".lua", ".tf", ".vue":
		return true
	}
	return false
}
