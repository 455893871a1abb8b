package shell

import (
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// wrapper is a program that runs the command in its arguments. Lists are separated by spaces.
type wrapper struct {
	names string
	// verbs are the subcommands that make it a wrapper, and globals the valued options before them.
	verbs, globals string
	// valued are its options that take a value; of those, chdir name a directory and script a shell script.
	valued, chdir, script string
	// inert are the options with which it runs nothing.
	inert string
	// skip counts the operands before the command, such as a duration or a host.
	skip int
	// joins is set when a shell reads the joined arguments.
	joins bool
	// detaches is set when the command's exit status is lost.
	detaches bool
	// builtin is set when the command runs in the same shell, so that a cd lasts.
	builtin bool
	remote  bool
}

const (
	dockerGlobals = "-H --host -c --context -f --file -p --project-name --profile --env-file --project-directory"
	dockerValued  = "-e --env --env-file -u --user -w --workdir -v --volume --mount -p --publish --name --network --net " +
		"--platform --entrypoint -l --label -m --memory --cpus --add-host --cap-add --device -h --hostname --pull --index --gpus --tmpfs"
	kubeValued = "-n --namespace --context --kubeconfig -c --container"
	uvValued   = "--with --from -p --python --project --directory --package --extra --group --env-file"
)

var wrappers = []wrapper{
	{names: "command", inert: "-v -V", builtin: true},
	{names: "builtin noglob nocorrect", builtin: true},
	{names: "exec", valued: "-a"},
	{names: "sudo doas pkexec", valued: "-u --user -g --group -h --host -p --prompt -C -D --chdir -R -T -U", chdir: "-D --chdir", inert: "-l -e -v"},
	{names: "env genv", valued: "-u --unset -C --chdir -P -S --split-string", chdir: "-C --chdir", script: "-S --split-string"},
	{names: "timeout gtimeout", valued: "-s --signal -k --kill-after", skip: 1},
	{names: "nice ionice", valued: "-n -c --adjustment --class"},
	{names: "time gtime", valued: "-f --format -o --output"},
	{names: "stdbuf", valued: "-i -o -e"},
	{names: "caffeinate", valued: "-t -w"},
	{names: "xcrun", valued: "--sdk -sdk --toolchain", inert: "--find"},
	{names: "xvfb-run", valued: "-s --server-args -n -e -f"},
	{names: "strace ltrace", valued: "-o -e -p -s"},
	{names: "nohup chronic unbuffer busybox arch cross-env"},
	{names: "setsid", detaches: true},
	{names: "taskset", skip: 1},
	{names: "flock", valued: "-w --timeout -E -c", script: "-c", skip: 1},
	{names: "watch", valued: "-n --interval", joins: true, detaches: true},
	{names: "tmux", verbs: "new new-session new-window split-window", globals: "-L -S", valued: "-s -n -t -c -e -x -y -l -F", chdir: "-c", joins: true, detaches: true},

	{names: "npx bunx pnpx", valued: "-p --package -c --call -w --workspace", script: "-c --call"},
	{names: "npm", verbs: "exec", globals: "--prefix -w --workspace", valued: "-p --package -c --call -w --workspace", script: "-c --call"},
	{names: "pnpm yarn", verbs: "exec", globals: "-C --dir --cwd -F --filter", chdir: "-C --dir --cwd"},
	{names: "pnpm yarn", verbs: "dlx", valued: "-p --package"},
	{names: "bun", verbs: "x"},
	{names: "uv", verbs: "run", globals: uvValued, valued: uvValued, chdir: "--directory"},
	{names: "uvx", valued: uvValued},
	{names: "poetry pipenv pdm hatch rye pipx pixi", verbs: "run"},
	{names: "conda mamba micromamba", verbs: "run", valued: "-n --name -p --prefix"},
	{names: "bundle rbenv pyenv asdf composer", verbs: "exec"},
	{names: "direnv aws-vault mise", verbs: "exec", skip: 1},
	{names: "op doppler dotenvx infisical railway", verbs: "run", valued: "--env-file -f -p --project -c --config --env"},
	{names: "dotenv", valued: "-e -f -v"},

	{names: "ssh", valued: "-i -p -l -o -F -J -L -R -D -b -c -E -S -W", skip: 1, joins: true, remote: true},
	{names: "docker podman nerdctl docker-compose", verbs: "exec run", globals: dockerGlobals, valued: dockerValued, skip: 1, remote: true},
	{names: "kubectl oc", verbs: "exec", globals: kubeValued, valued: kubeValued, skip: 1, remote: true},
	{names: "heroku", verbs: "run", valued: "-a --app -r --remote", joins: true, remote: true},
}

// findWrapper returns the wrapper that a command is, named for that command, and its arguments without the verb.
func findWrapper(name string, args Args) (wrapper, Args, bool) {
	for _, candidate := range wrappers {
		if !Listed(candidate.names, name) {
			continue
		}
		if candidate.names = name; candidate.verbs == "" {
			return candidate, args, true
		}
		globals := strings.Fields(candidate.globals)
		options, rest := args.split(globals...)
		if len(rest) > 0 && (rest[0] == "compose" || rest[0] == "container") {
			_, rest = rest[1:].split(globals...)
		}
		if len(rest) > 0 && Listed(candidate.verbs, rest[0]) {
			candidate.names += " " + rest[0]
			candidate.valued += " " + candidate.globals
			return candidate, slices.Concat(options, rest[1:]), true
		}
	}
	return wrapper{}, nil, false
}

// cut separates the wrapper's options from the command that it runs.
func (wr wrapper) cut(args Args) (options, inner Args) {
	valued := strings.Fields(wr.valued)
	options, inner = args.split(valued...)
	if wr.skip > 0 {
		more, rest := inner[min(wr.skip, len(inner)):].split(valued...)
		options, inner = slices.Concat(options, more), rest
	}
	return options.Detach(valued...), inner
}

func (w *walker) unwrap(wr wrapper, argv []string, args Args, outer frame) string {
	options, inner := wr.cut(args)
	if script := options.Value(strings.Fields(wr.script)...); script != "" {
		inner, wr.joins = slices.Concat(Args{script}, inner), true
	}
	if len(inner) == 0 && wr.names == "ssh" && outer.input != "" {
		inner = Args{"sh"}
	}
	if len(inner) == 0 || options.Has(strings.Fields(wr.inert)...) {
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
	if f = f.through(wr.names); !wr.builtin {
		f = w.subshell(f)
	}
	if wr.detaches || wr.remote && options.Has("-d", "--detach") {
		f.status = Hidden
	}
	if dir := options.Value(strings.Fields(wr.chdir)...); dir != "" {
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
