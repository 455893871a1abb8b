package git

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"telltale/internal/fsutil"
)

const (
	// runTimeout applies when the caller sets no earlier deadline.
	runTimeout = 30 * time.Second
	maxOutput  = 16 << 20
)

var errTooLong = errors.New("it printed more than 16 MiB")

// run runs a git command under key=value settings and returns what it printed, even with an error.
// It is for plumbing only: porcelain such as "git diff" rewrites the index whatever it is told.
func (r Repo) run(ctx context.Context, settings []string, args ...string) (string, error) {
	if err := r.checkOwnFiles(); err != nil {
		return "", err
	}
	ctx, cancel := context.WithTimeout(ctx, runTimeout)
	defer cancel()
	var stdout, stderr cappedBuffer
	options := []string{"-c", "core.fsmonitor=", "-c", "core.hooksPath=" + os.DevNull, "-c", "core.quotePath=true"}
	for _, setting := range settings {
		options = append(options, "-c", setting)
	}
	cmd := exec.CommandContext(ctx, "git", append(options, args...)...)
	cmd.Dir = r.WorkTree
	cmd.Env = r.environment()
	cmd.Stdout, cmd.Stderr = &stdout, &stderr
	cmd.WaitDelay = 250 * time.Millisecond
	err := cmd.Run()
	if err == nil {
		return stdout.text.String(), nil
	}
	if stdout.full {
		err = errTooLong
	}
	if complaint := mainComplaint(stderr.text.String()); complaint != "" {
		err = fmt.Errorf("%s (%w)", complaint, err)
	}
	return stdout.text.String(), fmt.Errorf("git %s: %w", args[0], cmp.Or(ctx.Err(), err))
}

// query runs a command that prints one value, or exits 1 if there is none.
func (r Repo) query(ctx context.Context, args ...string) (string, error) {
	value, err := r.run(ctx, nil, args...)
	if saidNo(err) {
		return "", nil
	}
	return strings.TrimSpace(value), err
}

// checkOwnFiles refuses a repository in which git would wait for ever on a pipe or a device.
func (r Repo) checkOwnFiles() error {
	for _, path := range []string{
		filepath.Join(r.GitDir, "HEAD"), filepath.Join(r.GitDir, "index"), filepath.Join(r.CommonDir, "config"),
	} {
		if info, err := os.Stat(path); err == nil && !info.Mode().IsRegular() {
			return &fs.PathError{Op: "open", Path: path, Err: fsutil.ErrNotRegular}
		}
	}
	return nil
}

// mainComplaint picks the line that says why git gave up. Warnings may come before it, and advice after.
func mainComplaint(stderr string) string {
	lines := strings.Split(strings.TrimSpace(stderr), "\n")
	for _, line := range lines {
		if strings.HasPrefix(line, "fatal:") {
			return line
		}
	}
	return lines[len(lines)-1]
}

func (r Repo) environment() []string {
	// An inherited GIT_DIR or GIT_INDEX_FILE would point git at another repository.
	env := slices.DeleteFunc(os.Environ(), func(entry string) bool {
		return strings.HasPrefix(entry, "GIT_") && !strings.HasPrefix(entry, "GIT_CONFIG_GLOBAL=") &&
			!strings.HasPrefix(entry, "GIT_CONFIG_NOSYSTEM=")
	})
	return append(env,
		"GIT_WORK_TREE="+r.WorkTree,
		"GIT_OPTIONAL_LOCKS=0",
		// A partial clone would fetch missing objects, through a program that its configuration names.
		"GIT_NO_LAZY_FETCH=1", "GIT_ALLOW_PROTOCOL=",
		"LC_ALL=C",
	)
}

// withoutFilters returns the settings that switch off every clean filter. Git has no one switch for them.
func (r Repo) withoutFilters(ctx context.Context) ([]string, error) {
	keys, err := r.run(ctx, nil, "config", "-z", "--name-only", "--get-regexp", `^filter\.`)
	if err != nil && !saidNo(err) {
		return nil, err
	}
	var settings []string
	for _, key := range splitNames(keys) {
		if strings.Contains(key, "=") {
			return nil, fmt.Errorf("git cannot switch off %q; rename that filter", key)
		}
		settings = append(settings, key+"=")
	}
	return settings, nil
}

// saidNo reports whether git exited 1, which is how its queries answer no.
func saidNo(err error) bool {
	exit, ok := errors.AsType[*exec.ExitError](err)
	return ok && exit.ExitCode() == 1
}

// splitNames splits the output of -z, dropping a last name that was cut short.
func splitNames(output string) []string {
	names := strings.Split(output, "\x00")
	return names[:len(names)-1]
}

type cappedBuffer struct {
	text bytes.Buffer
	full bool
}

func (b *cappedBuffer) Write(p []byte) (int, error) {
	if b.text.Len()+len(p) > maxOutput {
		b.full = true
		return 0, errTooLong
	}
	return b.text.Write(p)
}
