package guard

import (
	"slices"
	"strings"

	"telltale/internal/shell"
)

var scaffoldValued = []string{
	"-t", "--template", "-p", "--preset", "-m", "--manager", "--packageManager", "--package-manager", "--modules",
	"--identifier", "--database",
}

// judgeScaffolder stops a project generator that is told to empty a folder which matters.
func (j *judge) judgeScaffolder(c shell.Command) {
	generator, args, ok := scaffolder(c)
	if !ok || c.Remote || !emptiesFolder(generator, args) {
		return
	}
	operands := args.Operands(scaffoldValued...)
	operands = slices.DeleteFunc(operands, func(word string) bool { return word == "yes" })
	if len(operands) == 0 {
		return
	}
	folder := c.Path(operands[0])
	if j.deletion(j.target(folder+"/*")) != nil {
		j.hit(&scaffoldOverwrite, folder)
	} else {
		j.suspectDeletion(c, operands[0], true)
	}
}

// scaffolder gives the name of the generator that a command runs, as "vite" for create-vite, and its arguments.
func scaffolder(c shell.Command) (generator string, args shell.Args, ok bool) {
	generator, isGenerator := strings.CutPrefix(c.Name, "create-")
	isManager := isOneOf(c.Name, "npm", "pnpm", "yarn", "bun")
	if !isGenerator && !isManager && !isOneOf(c.Name, "vue", "nuxi", "nuxt", "laravel") {
		return "", nil, false
	}
	// npm passes on what follows "--".
	args = slices.DeleteFunc(slices.Clone(c.Args), func(arg string) bool { return arg == "--" })
	if isGenerator {
		return generator, args, true
	}
	operands := args.Operands()
	if len(operands) < 2 || !isOneOf(operands[0], "create", "init", "new") {
		return "", nil, false
	}
	if !isManager {
		return c.Name, args[slices.Index(args, operands[0])+1:], true
	}
	generator, _, _ = strings.Cut(operands[1], "@")
	return generator, args[slices.Index(args, operands[1])+1:], true
}

func emptiesFolder(generator string, args shell.Args) bool {
	if args.Has("--overwrite") {
		return !isOneOf(args.Value("--overwrite"), "no", "false", "ignore")
	}
	// To other generators, forcing only means writing beside what is there.
	return args.Has("--force", "-f") && isOneOf(generator, "vue", "nuxi", "nuxt", "tauri-app", "laravel")
}
