package shell

import (
	"path"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

const stdin = "/dev/stdin"

func (w *walker) call(node *syntax.CallExpr, f frame) string {
	argv := w.arguments(node.Args, &f)
	for _, assign := range node.Assigns {
		if len(node.Args) == 0 {
			w.assign(assign, f)
		} else if assign.Name != nil && w.spend(len(f.env), 0) {
			f.env = append(slices.Clip(f.env), assign.Name.Value+"="+w.text(assign.Value, f))
		}
	}
	if len(argv) == 0 {
		return ""
	}
	if body, ok := f.funcs[argv[0]]; ok {
		return w.function(body, argv, f)
	}
	return w.run(argv, f)
}

// arguments expands a command's words. A process substitution, <(…), is read as if it came on standard input.
func (w *walker) arguments(words []*syntax.Word, f *frame) []string {
	var argv []string
	for {
		at := slices.IndexFunc(words, isProcessInput)
		if at < 0 {
			return append(argv, w.fields(words, *f)...)
		}
		argv = append(append(argv, w.fields(words[:at], *f)...), stdin)
		f.input = w.concat(w.fileInput(words[at], *f)+"\n", f.input)
		words = words[at+1:]
	}
}

func (w *walker) function(body *syntax.Stmt, argv []string, f frame) string {
	if slices.Contains(f.calling, argv[0]) {
		w.record(argv, f)
		w.commands[len(w.commands)-1].Recursive = true
		return Unknown
	}
	f.calling = append(slices.Clip(f.calling), argv[0])
	outer := f.params
	f.params = argv[1:]
	defer func() { f.params = outer }()
	return w.list([]*syntax.Stmt{body}, f)
}

// run follows an argument vector through any wrappers to the real command.
func (w *walker) run(argv []string, f frame) string {
	if len(argv) == 0 || !w.descend(&f) {
		return Unknown
	}
	name, args := path.Base(argv[0]), Args(argv[1:])
	switch name {
	case "sh", "bash", "zsh", "dash", "ksh", "ash", "fish":
		return w.shell(argv, f)
	case "eval":
		return w.script(strings.Join(args, " "), f.through(name))
	case "source", ".":
		return w.source(argv, f)
	case "trap":
		if _, rest := args.split(); len(rest) > 1 {
			w.script(rest[0], w.subshell(f).through(name).atMost(Hidden))
		}
		return ""
	case "su", "runuser", "script", "nix-shell":
		if script := args.Value("-c", "--command", "--run"); script != "" {
			return w.script(script, w.subshell(f).through(name).atMost(Hidden))
		}
	case "xargs", "parallel":
		return w.xargs(name, args, f)
	case "find":
		return w.find(argv, f)
	case "git":
		return w.git(argv, f)
	}
	if wrapper, rest, ok := findWrapper(name, args); ok {
		return w.unwrap(wrapper, argv, rest, f)
	}
	return w.record(argv, f)
}

// record adds a real command to the list.
func (w *walker) record(argv []string, f frame) string {
	c := Command{
		Env: f.env, Via: f.via, Dir: f.dir, Input: f.input, Redirects: f.redirects,
		Status: f.status, Piped: f.piped, Background: f.background, Remote: f.remote,
	}
	if len(argv) > 0 {
		c.Name, c.Program, c.Args = path.Base(argv[0]), argv[0], argv[1:]
	}
	if w.mayHaveLeft {
		c.Status = Hidden
	}
	if c.Name == "exit" || c.Name == "return" {
		w.mayHaveLeft = w.mayHaveLeft || len(c.Args) == 0 || !isFailure(c.Args[0])
	}
	// Whoever reads the commands reads each one's input, so shared input is charged every time.
	c.output = w.outputOf(c, f)
	w.spend(len(c.Redirects), len(c.Input)+len(c.output)+len(c.Dir)*(1+len(c.Args)))
	f.track(c)
	w.commands = append(w.commands, c)
	return c.output
}

// shell follows a script given with -c or on standard input. A script on disk is out of sight.
func (w *walker) shell(argv []string, f frame) string {
	options, rest := Args(argv[1:]).split("-o", "-O", "--rcfile", "--init-file")
	script, params := f.input, rest
	switch {
	case options.Has("-n"):
		return w.record(argv, f)
	case options.Has("-c") && len(rest) > 0:
		script, params = rest[0], rest[min(2, len(rest)):]
	case isSpeltOut(script) && (len(rest) == 0 || options.Has("-s") || rest[0] == "-" || rest[0] == stdin):
		f.input = ""
	default:
		return w.record(argv, f)
	}
	f = w.subshell(f).through(path.Base(argv[0]))
	f.params, f.errexit, f.pipefail, f.tested = params, false, false, false
	f.setOptions(options)
	for _, assignment := range f.env {
		name, value, _ := strings.Cut(assignment, "=")
		f.vars[name] = []string{value}
	}
	return w.script(script, f)
}

// source follows a script on standard input, in the same shell.
func (w *walker) source(argv []string, f frame) string {
	script := f.input
	if len(argv) < 2 || argv[1] != stdin || !isSpeltOut(script) {
		return w.record(argv, f)
	}
	f.input = ""
	return w.script(script, f.through("source"))
}

// isSpeltOut reports whether input holds anything but other programs' output.
func isSpeltOut(input string) bool { return strings.Trim(input, Unknown+"\n") != "" }

// xargs hands the words of the input to the command, at its placeholder or at the end.
func (w *walker) xargs(name string, args Args, f frame) string {
	options, argv := args.split("-I", "-J", "-L", "-n", "-P", "-s", "-d", "-E", "-a", "-j", "--max-args", "--max-procs", "--delimiter")
	items := strings.Fields(f.input)
	if at := slices.Index(argv, ":::"); at >= 0 {
		argv, items = argv[:at], argv[at+1:]
	}
	if len(items) == 0 {
		items = []string{Unknown}
	}
	f = w.subshell(f).through(name).atMost(Hidden)
	f.input = ""
	placeholder := options.Value("-I", "-J", "--replace")
	if placeholder == "" && slices.Contains(argv, "{}") {
		placeholder = "{}"
	}
	if placeholder != "" {
		w.runEach(argv, placeholder, items, f)
	} else if len(argv) > 0 && w.spend(len(items), 0) {
		w.run(slices.Concat(argv, items), f)
	}
	return Unknown
}

func (w *walker) runEach(argv []string, placeholder string, items []string, f frame) {
	for _, item := range items[:min(len(items), maxUnrolled)] {
		filled := make([]string, len(argv))
		for i, arg := range argv {
			if !w.spend(1, len(arg)+strings.Count(arg, placeholder)*len(item)) {
				return
			}
			filled[i] = strings.ReplaceAll(arg, placeholder, item)
		}
		w.run(filled, f)
	}
}

// git drops the global options, and follows the subcommands that run other commands.
func (w *walker) git(argv []string, f frame) string {
	options, args := Args(argv[1:]).split("-C", "-c", "--git-dir", "--work-tree", "--namespace", "--config-env")
	if len(args) == 0 || options.Has("--help") {
		return w.record(argv, f)
	}
	f = w.subshell(f)
	for _, dir := range options.Values("-C") {
		if w.spend(0, len(f.dir)) {
			f.dir = resolve(f.dir, dir)
		}
	}
	output := w.record(slices.Concat(argv[:1], args), f)
	f = f.through("git " + args[0]).atMost(Hidden)
	switch at := slices.Index(args, "foreach"); {
	case args[0] == "submodule" && at > 0:
		_, script := args[at+1:].split()
		f.dir = resolve(f.dir, Unknown)
		w.runOrScript(script, f)
	case args[0] == "rebase":
		for _, script := range args.Values("-x", "--exec") {
			w.script(script, f)
		}
	case args[0] == "bisect" && len(args) > 2 && args[1] == "run":
		w.run(args[2:], f)
	}
	return output
}

// runOrScript serves programs that take either one script or an argument vector.
func (w *walker) runOrScript(argv []string, f frame) string {
	if len(argv) == 1 {
		return w.script(argv[0], f)
	}
	return w.run(argv, f)
}
