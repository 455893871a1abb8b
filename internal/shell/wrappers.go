package shell

import (
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// wrapper is a program that runs the command in its arguments.
type wrapper struct {
	names []string
	// verbs are the subcommands that make it a wrapper, and globals the valued options before them.
	verbs, globals []string
	// valued are its options that take a value; of those, chdir name a directory and script a shell script.
	valued, chdir, script []string
	// inert are the options with which it runs nothing.
	inert []string
	// starters are the words of which one must come right before the command, if there are any.
	starters []string
	// skip counts the operands before the command, such as a duration or a host.
	skip int
	// joins is set when a shell reads the joined arguments.
	joins bool
	// detaches is set when the command's exit status is lost.
	detaches bool
	// builtin is set when the command runs in the same shell, so that a cd lasts.
	builtin bool
	remote  bool

	// name is how a command called it, such as "docker exec". findWrapper sets it.
	name string
}

var (
	dockerGlobals = []string{
		"-H", "--host", "-c", "--context", "-f", "--file", "-p", "--project-name", "--profile", "--env-file",
		"--project-directory",
	}
	dockerValued = []string{
		"-e", "--env", "--env-file", "-u", "--user", "-w", "--workdir", "-v", "--volume", "--mount", "-p",
		"--publish", "--name", "--network", "--net", "--platform", "--entrypoint", "-l", "--label", "-m",
		"--memory", "--cpus", "--add-host", "--cap-add", "--device", "-h", "--hostname", "--pull", "--index",
		"--gpus", "--tmpfs",
	}
	kubeValued = []string{"-n", "--namespace", "--context", "--kubeconfig", "-c", "--container"}
	uvValued   = []string{
		"--with", "--from", "-p", "--python", "--project", "--directory", "--package", "--extra", "--group",
		"--env-file",
	}
)

var wrappers = []wrapper{
	{names: []string{"command"}, inert: []string{"-v", "-V"}, builtin: true},
	{names: []string{"builtin", "noglob", "nocorrect"}, builtin: true},
	{names: []string{"exec"}, valued: []string{"-a"}},
	{
		names: []string{"sudo", "doas", "pkexec"},
		valued: []string{
			"-u", "--user", "-g", "--group", "-h", "--host", "-p", "--prompt", "-C", "-D", "--chdir", "-R", "-T",
			"-U",
		},
		chdir: []string{"-D", "--chdir"},
		inert: []string{"-l", "-e", "-v"},
	},
	{
		names:  []string{"env", "genv"},
		valued: []string{"-u", "--unset", "-C", "--chdir", "-P", "-S", "--split-string"},
		chdir:  []string{"-C", "--chdir"},
		script: []string{"-S", "--split-string"},
	},
	{names: []string{"timeout", "gtimeout"}, valued: []string{"-s", "--signal", "-k", "--kill-after"}, skip: 1},
	{names: []string{"nice", "ionice"}, valued: []string{"-n", "-c", "--adjustment", "--class"}},
	{names: []string{"time", "gtime"}, valued: []string{"-f", "--format", "-o", "--output"}},
	{names: []string{"stdbuf"}, valued: []string{"-i", "-o", "-e"}},
	{names: []string{"caffeinate"}, valued: []string{"-t", "-w"}},
	{names: []string{"xcrun"}, valued: []string{"--sdk", "-sdk", "--toolchain"}, inert: []string{"--find"}},
	{names: []string{"xvfb-run"}, valued: []string{"-s", "--server-args", "-n", "-e", "-f"}},
	{names: []string{"strace", "ltrace"}, valued: []string{"-o", "-e", "-p", "-s"}},
	{names: []string{"nohup", "chronic", "unbuffer", "busybox", "arch", "cross-env", "shx"}},
	{names: []string{"sshpass"}, valued: []string{"-p", "-f", "-d", "-P"}},
	{names: []string{"setsid"}, detaches: true},
	{names: []string{"taskset"}, skip: 1},
	{names: []string{"flock"}, valued: []string{"-w", "--timeout", "-E", "-c"}, script: []string{"-c"}, skip: 1},
	{names: []string{"watch"}, valued: []string{"-n", "--interval"}, joins: true, detaches: true},
	{
		names:    []string{"tmux"},
		verbs:    []string{"new", "new-session", "new-window", "split-window"},
		globals:  []string{"-L", "-S"},
		valued:   []string{"-s", "-n", "-t", "-c", "-e", "-x", "-y", "-l", "-F"},
		chdir:    []string{"-c"},
		joins:    true,
		detaches: true,
	},

	{
		names:  []string{"npx", "bunx", "pnpx"},
		valued: []string{"-p", "--package", "-c", "--call", "-w", "--workspace"},
		script: []string{"-c", "--call"},
	},
	{
		names:   []string{"npm"},
		verbs:   []string{"exec", "x"},
		globals: []string{"--prefix", "-w", "--workspace"},
		valued:  []string{"-p", "--package", "-c", "--call", "-w", "--workspace"},
		script:  []string{"-c", "--call"},
	},
	{
		names:   []string{"pnpm", "yarn"},
		verbs:   []string{"exec"},
		globals: []string{"-C", "--dir", "--cwd", "-F", "--filter"},
		chdir:   []string{"-C", "--dir", "--cwd"},
	},
	{names: []string{"pnpm", "yarn"}, verbs: []string{"dlx"}, valued: []string{"-p", "--package"}},
	{names: []string{"bun"}, verbs: []string{"x"}},
	{
		names:   []string{"uv"},
		verbs:   []string{"run"},
		globals: uvValued,
		valued:  uvValued,
		chdir:   []string{"--directory"},
	},
	{names: []string{"uvx"}, valued: uvValued},
	{names: []string{"poetry", "pipenv", "pdm", "hatch", "rye", "pipx", "pixi"}, verbs: []string{"run"}},
	{
		names:  []string{"conda", "mamba", "micromamba"},
		verbs:  []string{"run"},
		valued: []string{"-n", "--name", "-p", "--prefix"},
	},
	{names: []string{"bundle", "rbenv", "pyenv", "asdf", "composer"}, verbs: []string{"exec"}},
	{names: []string{"direnv", "aws-vault"}, verbs: []string{"exec"}, skip: 1},
	{
		names:    []string{"mise"},
		verbs:    []string{"exec", "x"},
		valued:   []string{"-c", "--command", "-C", "--cd", "-E", "--env", "-j"},
		chdir:    []string{"-C", "--cd"},
		script:   []string{"-c", "--command"},
		starters: []string{"--"},
	},
	{names: []string{"nix"}, verbs: []string{"develop", "shell"}, starters: []string{"-c", "--command"}},
	{names: []string{"fnm"}, verbs: []string{"exec"}, valued: []string{"--using"}},
	{names: []string{"devbox"}, verbs: []string{"run"}, valued: []string{"-c", "--config", "-e", "--env"}, joins: true},
	{names: []string{"rtk"}, verbs: []string{"proxy", "err", "test", "summary"}},
	{names: []string{"rtk"}},
	{
		names:  []string{"op", "doppler", "dotenvx", "infisical", "railway"},
		verbs:  []string{"run"},
		valued: []string{"--env-file", "-f", "-p", "--project", "-c", "--config", "--env"},
	},
	{names: []string{"dotenv"}, valued: []string{"-e", "-f", "-v"}},

	{
		names:  []string{"ssh"},
		valued: []string{"-i", "-p", "-l", "-o", "-F", "-J", "-L", "-R", "-D", "-b", "-c", "-E", "-S", "-W"},
		skip:   1,
		joins:  true,
		remote: true,
	},
	{
		names:   []string{"docker", "podman", "nerdctl", "docker-compose"},
		verbs:   []string{"exec", "run"},
		globals: dockerGlobals,
		valued:  dockerValued,
		skip:    1,
		remote:  true,
	},
	{
		names:   []string{"kubectl", "oc"},
		verbs:   []string{"exec"},
		globals: kubeValued,
		valued:  kubeValued,
		skip:    1,
		remote:  true,
	},
	{
		names:  []string{"heroku"},
		verbs:  []string{"run"},
		valued: []string{"-a", "--app", "-r", "--remote"},
		joins:  true,
		remote: true,
	},
}

// findWrapper returns the wrapper that a command is, named for that command, and its arguments without the verb.
func findWrapper(name string, args Args) (wrapper, Args, bool) {
	for _, candidate := range wrappers {
		if !slices.Contains(candidate.names, name) {
			continue
		}
		candidate.name = name
		if len(candidate.verbs) == 0 {
			return candidate, args, true
		}
		globals := candidate.globals
		options, rest := args.split(globals...)
		if len(rest) > 0 && (rest[0] == "compose" || rest[0] == "container") {
			_, rest = rest[1:].split(globals...)
		}
		if len(rest) > 0 && slices.Contains(candidate.verbs, rest[0]) {
			candidate.name += " " + rest[0]
			candidate.valued = slices.Concat(candidate.valued, globals)
			return candidate, slices.Concat(options, rest[1:]), true
		}
	}
	return wrapper{}, nil, false
}

// cut separates the wrapper's options from the command that it runs.
func (wr wrapper) cut(args Args) (options, inner Args) {
	valued := wr.valued
	if len(wr.starters) > 0 {
		at := slices.IndexFunc(args, func(arg string) bool { return slices.Contains(wr.starters, arg) })
		if at < 0 {
			return args, nil
		}
		return args[:at], args[at+1:]
	}
	options, inner = args.split(valued...)
	if wr.skip > 0 {
		more, rest := inner[min(wr.skip, len(inner)):].split(valued...)
		options, inner = slices.Concat(options, more), rest
	}
	return options.Detach(valued...), inner
}

func (w *walker) unwrap(wr wrapper, argv []string, args Args, outer frame) string {
	options, inner := wr.cut(args)
	if script := options.Value(wr.script...); script != "" {
		inner, wr.joins = slices.Concat(Args{script}, inner), true
	}
	if len(inner) == 0 && wr.name == "ssh" && outer.input != "" {
		inner = Args{"sh"}
	}
	if len(inner) == 0 || options.Has(wr.inert...) {
		return w.record(argv, outer)
	}
	f := w.enter(wr, options, outer)
	if wr.joins {
		return w.script(strings.Join(inner, " "), f)
	}
	if len(inner) > 1 && inner[0] == "-" {
		inner = inner[1:] // env's old spelling of -i
	}
	for len(inner) > 1 && isAssignment(inner[0]) && w.spend(len(f.env), 0) {
		f.env, inner = append(slices.Clip(f.env), inner[0]), inner[1:]
	}
	// A package runner takes "tool@version".
	if at := strings.LastIndexByte(inner[0], '@'); at > 0 && !strings.Contains(inner[0][at:], "/") {
		inner = slices.Concat(Args{inner[0][:at]}, inner[1:])
	}
	return w.run(inner, f)
}

// enter makes the frame that a wrapper's command runs in.
func (w *walker) enter(wr wrapper, options Args, f frame) frame {
	f = f.through(wr.name)
	if !wr.builtin {
		f = w.subshell(f)
	}
	if wr.detaches || wr.remote && options.Has("-d", "--detach") {
		f.status = Hidden
	}
	if dir := options.Value(wr.chdir...); dir != "" {
		f.dir = resolve(f.dir, dir)
	}
	if wr.remote {
		f.remote, f.dir = true, Unknown
		// The redirections so far are the local shell's.
		if len(f.redirects) > 0 {
			local := f.atMost(Hidden)
			local.remote = false
			w.record(nil, local)
			f.redirects, f.piped = nil, true
		}
	}
	return f
}

func isAssignment(arg string) bool {
	name, _, ok := strings.Cut(arg, "=")
	return ok && syntax.ValidName(name)
}
