package proc

import (
	"context"
	"errors"
	"fmt"
	"os/exec"
	"runtime"
	"strconv"
	"strings"
	"time"
)

// lsofPatience is needed because lsof hangs on a dead network mount.
const lsofPatience = 5 * time.Second

// lsof stands in for libproc, at the price of a program run per question.
type lsof struct{ because string }

// lsofFile is one record of lsof's output. The descriptor is a number, or a role such as "cwd".
type lsofFile struct{ descriptor, access, path string }

func (l lsof) String() string { return "lsof (" + l.because + ")" }

func (l lsof) executable(pid int) (string, error) { return l.first(pid, "txt") }

func (l lsof) dir(pid int) (string, error) { return l.first(pid, "cwd") }

func (l lsof) first(pid int, role string) (string, error) {
	files, err := l.list(pid)
	if err != nil {
		return "", err
	}
	for _, file := range files {
		if file.descriptor == role {
			return file.path, nil
		}
	}
	return "", fmt.Errorf("lsof lists no %s entry", role)
}

func (l lsof) writing(pid int) ([]string, error) {
	files, err := l.list(pid)
	var paths []string
	for _, file := range files {
		if file.access == "w" || file.access == "u" {
			paths = append(paths, file.path)
		}
	}
	return paths, err
}

func (lsof) list(pid int) ([]lsofFile, error) {
	program := "lsof"
	if runtime.GOOS == "darwin" {
		program = "/usr/sbin/lsof"
	}
	ctx, cancel := context.WithTimeout(context.Background(), lsofPatience)
	defer cancel()
	command := exec.CommandContext(ctx, program, "-nPw", "-F", "fan", "-p", strconv.Itoa(pid))
	command.WaitDelay = time.Second
	output, err := command.Output()
	// It exits 1 whenever anything was amiss, and what it printed is still good.
	if exit, ok := errors.AsType[*exec.ExitError](err); err != nil && (!ok || exit.ExitCode() != 1 || len(output) == 0) {
		return nil, fmt.Errorf("lsof failed: %w", err)
	}
	return parseLsof(string(output)), nil
}

// parseLsof returns the records that name a path.
func parseLsof(output string) []lsofFile {
	var files []lsofFile
	var file lsofFile
	for line := range strings.Lines(output) {
		value := strings.TrimSuffix(line[1:], "\n")
		switch line[0] {
		case 'f':
			file = lsofFile{descriptor: value}
		case 'a':
			file.access = value
		case 'n':
			if strings.HasPrefix(value, "/") {
				file.path = unescape(value)
				files = append(files, file)
			}
		}
	}
	return files
}

// unescape undoes lsof's C escapes. With no locale, as under the Finder, it escapes every byte beyond ASCII.
func unescape(name string) string {
	var plain []byte
	for name != "" {
		b, rest := name[0], name[1:]
		if b == '\\' {
			if value, wide, after, err := strconv.UnquoteChar(name, 0); err == nil && !wide {
				b, rest = byte(value), after
			}
		}
		plain, name = append(plain, b), rest
	}
	return string(plain)
}
