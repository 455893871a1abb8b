package history

import (
	"path"
	"slices"
	"strings"

	"telltale/internal/fsutil"
	"telltale/verdict/runner"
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
	parts := partsInProject(file, folder)
	folders, name := parts[:len(parts)-1], strings.ToLower(parts[len(parts)-1])
	switch {
	case anyIn(parts, "__pycache__", ".pytest_cache", ".mypy_cache", ".ruff_cache"),
		anyIn(parts, ".git", ".cache", ".vite", "htmlcov", ".nyc_output"):
		return false
	case runner.LanguageOf(name) != "" && runner.LanguageOf(name) != runner.Shell:
		return true
	case slices.ContainsFunc(folders, isToolFolder), len(folders) == 0 && anyIn(parts, "coverage", "docs", "doc"):
		return false
	case IsFixture(strings.Join(parts, "/")):
		return name != "readme.md"
	default:
		return !isDocument(folders, name) && !isLeftover(name)
	}
}

// partsInProject splits a path below the session's folder, or below a work tree of the same project.
func partsInProject(file, folder string) []string {
	parts := strings.Split(strings.Trim(strings.TrimPrefix(file, folder), "/"), "/")
	for i, part := range slices.Backward(parts) {
		if strings.HasSuffix(part, "worktrees") && i+2 < len(parts) {
			return parts[i+2:]
		}
	}
	return parts
}

// isToolFolder reports whether a folder holds the settings of an editor, an agent or a CI service, which no local check reads.
func isToolFolder(name string) bool {
	return strings.HasPrefix(name, ".") && !anyIn([]string{name}, ".cargo", ".config", ".mvn", ".storybook", ".")
}

// IsFixture reports whether a file is in a folder whose files tests read, whatever their kind.
func IsFixture(file string) bool {
	return anyIn(strings.Split(path.Dir(file), "/"),
		"testdata", "fixtures", "__fixtures__", "__snapshots__", "snapshots", "golden", "test", "tests", "spec", "templates")
}

func isDocument(folders []string, name string) bool {
	inDocs := anyIn(folders, "doc", "docs")
	switch extension := path.Ext(name); extension {
	case ".md", ".markdown":
		return inDocs || !anyIn(folders, "pages", "content") // A site's pages are built.
	case ".mdx":
		return inDocs || len(folders) == 0
	case ".rst", ".adoc":
		return true
	case ".png", ".jpg", ".jpeg", ".gif", ".svg", ".pdf", ".html":
		return inDocs || name == "cover.html" || name == "coverage.html"
	case ".txt":
		return inDocs || isProseName(strings.TrimSuffix(name, extension)) ||
			anyIn(runner.NameWords(name), "out", "output", "log", "results")
	case "":
		return isProseName(name)
	default:
		return inDocs
	}
}

func isProseName(name string) bool {
	return anyIn(
		[]string{name},
		"readme", "license", "licence", "copying", "notice", "notes", "todo", "changelog", "changes", "authors",
		"contributors", "codeowners",
	)
}

// isLeftover reports whether a file is a by-product of work, or a setting that no check reads.
func isLeftover(name string) bool {
	return anyIn(
		[]string{path.Ext(name)},
		".log", ".out", ".pyc", ".bak", ".orig", ".tmp", ".pid", ".prof", ".patch", ".diff", ".example", ".sample",
		".tsbuildinfo", ".gitignore", ".gitattributes", ".dockerignore", ".gitconfig", ".zshrc", ".bashrc",
		".coverage", ".ds_store", ".gitkeep",
	) || name == "coverage.xml"
}

// clearsBuildOutput reports whether an edit only removes what a build or an install leaves.
func (e *Edit) clearsBuildOutput(folder string) bool {
	name := []string{path.Base(e.Path)}
	// Further down, these two are as likely to be packages of source code.
	isTopOutput := path.Dir(e.Path) == folder && anyIn(name, "build", "target")
	// A package of a workspace has its own.
	isPackageOutput := anyIn(name, "dist", "coverage") && !anyIn(partsInProject(e.Path, folder), "src", "internal", "pkg", "lib")
	return e.By == "rm" && (isTopOutput || isPackageOutput ||
		anyIn(name, "node_modules", ".next", ".turbo", ".venv", ".build", "test-results", "playwright-report"))
}

func anyIn(names []string, listed ...string) bool {
	return slices.ContainsFunc(names, func(name string) bool { return slices.Contains(listed, name) })
}

// isScratch reports whether a file is in a temporary folder other than the one that the project itself is in.
func isScratch(file, folder string) bool {
	top := temporaryTop(file)
	return top != "" && folder != "" && top != temporaryTop(folder) && !fsutil.Within(file, folder)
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
	if file == "" {
		return "."
	}
	top, _, _ := strings.Cut(file, "/")
	return top
}
