package remote

import (
	"bytes"
	"cmp"
	"compress/gzip"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"time"

	"telltale/internal/fsutil"
	"telltale/internal/home"
	"telltale/sessions"
)

const (
	scriptTimeout = 30 * time.Second
	copyTimeout   = 10 * time.Minute
	// scriptExitTimeout is how long a command may go on after its output has ended.
	scriptExitTimeout = 3 * time.Second
	maxBuildSize      = 256 << 20
	// systemMark starts the line that names the system there, among whatever start-up files print.
	systemMark = "telltale-system "
)

// Setup adds and removes machines.
type Setup struct {
	Home home.Dir
	// Program and Version are this machine's command-line program and its release.
	Program, Version string
	// Replace allows copying over a program there that may be newer.
	Replace bool
	// Say is told of each step before it is taken.
	Say func(step string)
}

// Intent says what Add will do.
func (m Machine) Intent() string {
	way := "your ssh and its configuration"
	if len(m.Command) > 0 {
		way = "your command"
	}
	return fmt.Sprintf("Telltale will reach %s through %s, and keep a copy of itself at %s there. "+
		"It installs no hooks, opens no port and keeps no password.", m.Name, way, m.ProgramPath())
}

// Add copies the program if need be, and proves the link. Only then is the machine listed.
// It returns how many sessions are there.
func (s Setup) Add(ctx context.Context, machine Machine) (found int, err error) {
	if err := machine.Validate(); err != nil {
		return 0, err
	}
	if _, err := List(s.Home); err != nil {
		return 0, err
	}
	machine, err = machine.withWholePath()
	if err != nil {
		return 0, err
	}
	there, err := machine.survey(ctx)
	if err != nil {
		return 0, err
	}
	keep := there.version != "" && !s.Replace && !isOlder(there.version, s.Version)
	if keep {
		s.Say(fmt.Sprintf("Telltale %s is there already, and stays.", there.version))
		found, err = machine.probe(ctx)
		keep = err == nil || !asFault(err).outdated
	}
	if !keep {
		if err := s.copyTo(ctx, machine, there); err != nil {
			return 0, err
		}
		found, err = machine.probe(ctx)
	}
	if err != nil {
		return 0, err
	}
	machine.Stopped = nil
	return found, store(s.Home, machine)
}

// withWholePath finds the command's program now, since the panel has neither this PATH nor this folder.
func (m Machine) withWholePath() (Machine, error) {
	if len(m.Command) == 0 {
		return m, nil
	}
	program, err := exec.LookPath(m.Command[0])
	if err != nil {
		return m, fmt.Errorf("its command cannot be run here: %w", err)
	}
	m.Command = slices.Clone(m.Command)
	m.Command[0], err = filepath.Abs(program)
	return m, err
}

// survey is what a machine is, in Go's words, and the version of a Telltale that runs there, if one does.
type survey struct{ system, architecture, version string }

func (m Machine) survey(ctx context.Context) (survey, error) {
	script := fmt.Sprintf(`echo; echo %s$(uname -sm); %s --version 2>/dev/null; exit 0`, systemMark, m.programWord())
	output, err := m.run(ctx, script, nil, scriptTimeout)
	if err != nil {
		return survey{}, err
	}
	_, answer, found := strings.Cut(output, "\n"+systemMark)
	words := strings.Fields(quoted(answer))
	if !found || len(words) < 2 {
		return survey{}, &Fault{
			Cause: "it did not run Telltale's script",
			Cure:  "See that the command passes on its last arguments, and that no start-up file there execs another shell.",
		}
	}
	architectures := map[string]string{"x86_64": "amd64", "aarch64": "arm64"}
	there := survey{system: strings.ToLower(words[0]), architecture: cmp.Or(architectures[words[1]], words[1])}
	if len(words) >= 5 && words[2] == "telltale" && words[3] == "version" {
		there.version = words[4]
	}
	return there, nil
}

// isOlder reports whether a version is known to be older than another. After a plus sign, one counts commits.
func isOlder(version, other string) bool {
	order := func(version string) (numbers []int, known bool) {
		release, build, _ := strings.Cut(version, "+")
		final, commits := 1, 0
		if strings.Contains(release, "-") {
			final = 0
		}
		_, _ = fmt.Sscanf(build, "%d", &commits) // A release has none.
		parsed := sessions.ParseVersion(release)
		return append(parsed[:], final, commits), parsed.Known() || commits > 0
	}
	numbers, known := order(version)
	otherNumbers, otherKnown := order(other)
	return known && otherKnown && slices.Compare(numbers, otherNumbers) < 0
}

// copyTo renames the new program into place once it is whole and has run, so that hooks there never meet half of one.
func (s Setup) copyTo(ctx context.Context, m Machine, there survey) error {
	program, err := s.buildFor(there)
	if err != nil {
		return err
	}
	s.Say(fmt.Sprintf("Copying Telltale %s for %s/%s (%d MB).", s.Version, there.system, there.architecture, len(program)>>20))
	script := strings.Join([]string{
		`umask 077; p=` + m.programWord() + `; tidy() { rm -f "$p.$$"; }; trap tidy EXIT; mkdir -p "${p%/*}"`,
		`cat >"$p.$$"`,
		fmt.Sprintf(`{ test $(wc -c <"$p.$$") -eq %d || { echo the copy arrived incomplete >&2; false; }; }`, len(program)),
		`chmod 700 "$p.$$"`,
		`"$p.$$" --version`,
		`mv -f "$p.$$" "$p"`,
	}, " && ")
	_, err = m.run(ctx, script, program, copyTimeout)
	return err
}

// buildFor returns the command-line program for a machine: this one, or one that was installed beside it.
func (s Setup) buildFor(there survey) ([]byte, error) {
	if there.system == runtime.GOOS && there.architecture == runtime.GOARCH {
		return fsutil.Read(s.Program, maxBuildSize)
	}
	name := fmt.Sprintf("telltale_%s_%s.gz", there.system, there.architecture)
	prefix := filepath.Dir(filepath.Dir(home.Resolve(s.Program)))
	for _, folder := range []string{"share/telltale", "Resources/share/telltale"} {
		if !isMadeOf(name, "._") {
			break
		}
		packed, err := fsutil.Read(filepath.Join(prefix, folder, name), maxBuildSize)
		if errors.Is(err, fs.ErrNotExist) {
			continue
		}
		if err != nil {
			return nil, err
		}
		program, err := gzip.NewReader(bytes.NewReader(packed))
		if err != nil {
			return nil, fmt.Errorf("%s is damaged: %w", name, err)
		}
		return io.ReadAll(io.LimitReader(program, maxBuildSize))
	}
	return nil, &Fault{
		Cause: fmt.Sprintf("this installation has no build for %s/%s", there.system, there.architecture),
		Cure:  "Install Telltale there yourself, and add the machine with --program and its path.",
	}
}

// Connect proves the link to a listed machine, and lifts its stop. It is for when no monitor runs.
func Connect(ctx context.Context, dir home.Dir, machine Machine) error {
	_, err := machine.probe(ctx)
	if err == nil {
		return storeStop(dir, machine, nil)
	}
	if fault := asFault(err); fault.needsUser {
		return errors.Join(err, storeStop(dir, machine, fault))
	}
	return err
}

// probe connects for one board, and counts its sessions.
func (m Machine) probe(ctx context.Context) (int, error) {
	ctx, cancel := context.WithTimeout(ctx, requestTimeout)
	defer cancel()
	c, err := m.dial(ctx, usualTiming(), 0)
	if err != nil {
		return 0, err
	}
	for {
		f, err := c.next()
		if err != nil {
			return 0, c.close(err)
		}
		if f.Board != nil {
			_ = c.close(nil) // It ends because it has worked.
			return len(f.Board.Sessions), nil
		}
	}
}

// Uninstall takes Telltale off a machine: its hooks, its home and the program. Forget the machine first.
func (m Machine) Uninstall(ctx context.Context) error {
	// The link's monitor needs a moment to end, and until then the program refuses.
	script := `p=` + m.programWord() + `; test -e "$p" || exit 0; ` +
		`{ "$p" uninstall --all || { sleep 2; "$p" uninstall --all; }; } && rm -f "$p"`
	_, err := m.run(ctx, script, nil, scriptTimeout)
	return err
}

// run runs a script to its end, and returns the start of its output.
func (m Machine) run(ctx context.Context, script string, input []byte, timeout time.Duration) (string, error) {
	limited, cancel := context.WithTimeout(ctx, timeout)
	defer cancel()
	t, err := m.start(limited, script)
	if err != nil {
		return "", err
	}
	go func() {
		_, _ = t.input.Write(input) // A script that stops reading says why.
		t.input.Close()
	}()
	output, err := io.ReadAll(io.LimitReader(t.output, maxNoise))
	end := t.end(scriptExitTimeout)
	switch {
	case ctx.Err() != nil:
		return "", ctx.Err()
	case err != nil || len(output) == maxNoise:
		return "", m.neverGreeted()
	case end.code != 0:
		return "", m.explainScript(end)
	}
	return string(output), nil
}

// explainScript is explain for a script that runs once: nothing is tried again, and a refusal may be the script's own.
func (m Machine) explainScript(end ending) *Fault {
	fault := m.explain(end)
	if fault.needsUser {
		// The machine may not be listed yet.
		fault.Cure = strings.Replace(fault.Cure, m.thenConnect(), "Then try again.", 1)
		return fault
	}
	return &Fault{
		Cause: cmp.Or(end.lastWords(), fmt.Sprint("its command ended with exit code ", end.code)),
		Cure:  "Check that you can run a command there with no prompt, and that its disk has room.",
	}
}
