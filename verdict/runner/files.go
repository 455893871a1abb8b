package runner

import (
	"path"
	"slices"
	"strings"
	"sync"

	"telltale/internal/textutil"
)

// LanguageOf gives the language of a source file, or "" for any other file.
func LanguageOf(file string) Language {
	return languageByExtension()[path.Ext(file)]
}

var languageByExtension = sync.OnceValue(func() map[string]Language {
	languages := map[string]Language{}
	for _, chain := range toolchains() {
		for _, extension := range chain.extensions {
			languages[extension] = chain.language
		}
	}
	return languages
})

// LanguageConfiguredBy gives the language whose projects have a file of this name, such as go.mod.
func LanguageConfiguredBy(file string) Language {
	name := path.Base(file)
	for _, chain := range toolchains() {
		if slices.Contains(chain.manifests, name) {
			return chain.language
		}
	}
	return ""
}

// IsTestFile reports whether a path names a file of tests, by the customs of its language.
func IsTestFile(file string) bool {
	stem := strings.TrimSuffix(path.Base(file), path.Ext(file))
	folder := "/" + path.Dir(file) + "/"
	switch LanguageOf(file) {
	case "":
		return false
	case Go:
		return strings.HasSuffix(stem, "_test")
	case Rust:
		return strings.Contains(folder, "/tests/") || stem == "tests"
	case JavaScript:
		if strings.Contains(folder, "/__tests__/") || strings.HasSuffix(folder, "/test/") {
			return true
		}
	}
	words := NameWords(stem)
	return len(words) > 0 && (words[0] == "test" || isOneOf(words[len(words)-1], "test", "tests", "spec"))
}

// NameWords splits names such as test:unit, type-check and integrationTest into words in lower case.
func NameWords(name string) []string {
	return textutil.LowerWords(name, func(r rune) bool { return strings.ContainsRune(":-_./#", r) })
}
