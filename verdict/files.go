package verdict

import (
	"path"
	"slices"
	"strings"

	"telltale/internal/shell"
)

// isCode reports whether changing a file could change the result of a check run in a session's folder.
// Whatever is not known to be harmless counts.
func isCode(file, folder string) bool {
	if file == "" {
		return true
	}
	if isScratch(file, folder) {
		return false
	}
	parts := strings.Split(strings.TrimPrefix(file, folder), "/")
	under := func(list string) bool {
		return slices.ContainsFunc(parts, func(part string) bool { return shell.Listed(list, part) })
	}
	name := strings.ToLower(path.Base(file))
	extension := path.Ext(name)
	switch {
	case under("__pycache__ .pytest_cache .mypy_cache .ruff_cache .git .cache .vite htmlcov .nyc_output"),
		under(".claude .codex") && !under("worktrees"):
		return false
	case under("testdata fixtures __fixtures__ __snapshots__ snapshots golden test tests spec templates"):
		return name != "readme.md"
	case extension == ".txt":
		return !under("doc docs") && !isProseName(name) && !slices.ContainsFunc(nameWords(name), func(word string) bool { return shell.Listed("out output log results", word) })
	case shell.Listed(".png .jpg .jpeg .gif .svg .pdf .html", extension):
		return !under("doc docs") && !strings.HasPrefix(name, "cover")
	}
	return !shell.Listed(".md .markdown .mdx .rst .adoc .log .out .pyc .bak .orig .tmp .pid .prof .patch .diff", extension) &&
		!shell.Listed(".gitignore .gitconfig .zshrc .bashrc .coverage .ds_store coverage coverage.xml docs doc", name) && (extension != "" || !isProseName(name))
}

// clearsBuildOutput reports whether an edit only removes what a build leaves at the top of a folder.
func (e *Edit) clearsBuildOutput(folder string) bool {
	return e.By == "rm" && path.Dir(e.Path) == folder && shell.Listed("dist build target .build .next", path.Base(e.Path))
}

func isProseName(name string) bool {
	return shell.Listed("readme license licence copying notice notes todo changelog changes authors contributors codeowners", strings.TrimSuffix(name, ".txt"))
}

// isScratch reports whether a file is in a temporary folder other than the one that the project itself is in.
func isScratch(file, folder string) bool {
	top := temporaryTop(file)
	return top != "" && folder != "" && top != temporaryTop(folder) && !within(file, folder)
}

// temporaryTop is the first name below the system's temporary folder, or "" for a path outside it.
func temporaryTop(file string) string {
	file = strings.TrimPrefix(file, "/private")
	if strings.HasPrefix(file, "/var/folders/") {
		_, file, _ = strings.Cut(file, "/T/")
	} else if rest, ok := strings.CutPrefix(strings.TrimPrefix(file, "/var"), "/tmp/"); ok {
		file = rest
	} else {
		return ""
	}
	top, _, _ := strings.Cut(file, "/")
	return top
}

func familyOf(file string) family {
	switch path.Ext(file) {
	case ".go":
		return golang
	case ".js", ".jsx", ".mjs", ".cjs", ".ts", ".tsx", ".mts", ".cts", ".vue", ".svelte":
		return javascript
	case ".py", ".pyi":
		return python
	case ".rs":
		return rust
	case ".swift":
		return swift
	case ".java", ".kt":
		return java
	case ".rb":
		return ruby
	case ".php":
		return php
	case ".cs":
		return dotnet
	default:
		return ""
	}
}

// IsSource reports whether a path names source code in a language whose runners are known.
func IsSource(file string) bool { return familyOf(file) != "" }

// IsTestFile reports whether a path names a file of tests, by the customs of its language.
func IsTestFile(file string) bool {
	stem := strings.TrimSuffix(path.Base(file), path.Ext(file))
	folder := "/" + path.Dir(file) + "/"
	switch familyOf(file) {
	case "":
		return false
	case golang:
		return strings.HasSuffix(stem, "_test")
	case rust:
		return strings.Contains(folder, "/tests/") || stem == "tests"
	case javascript:
		if strings.Contains(folder, "/__tests__/") || strings.HasSuffix(folder, "/test/") {
			return true
		}
	}
	words := nameWords(stem)
	return len(words) > 0 && (words[0] == "test" || shell.Listed("test tests spec", words[len(words)-1]))
}
