package focus

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"time"

	"telltale/internal/shell"
)

const (
	stepTimeout = 5 * time.Second
	// promptTimeout is for programs that may wait while macOS asks the user for a permission.
	promptTimeout = 30 * time.Second
)

func (s Step) run(ctx context.Context) error {
	if s.call != nil {
		return s.call(ctx)
	}
	if s.Window != nil {
		return s.Window.raise(ctx, s.Window.windowLister())
	}
	_, err := s.output(ctx)
	return err
}

func (s Step) output(ctx context.Context) (string, error) {
	limit := stepTimeout
	if s.Command[0] == osascript {
		limit = promptTimeout
	}
	ctx, cancel := context.WithTimeout(ctx, limit)
	defer cancel()

	var complaint bytes.Buffer
	command := exec.CommandContext(ctx, s.Command[0], s.Command[1:]...)
	command.Env = append(os.Environ(), s.Env...)
	command.Stderr = &complaint
	command.WaitDelay = time.Second
	answer, err := command.Output()
	if err != nil {
		err = fmt.Errorf("%s: %w: %s", filepath.Base(s.Command[0]), cmp.Or(ctx.Err(), err), complaint.Bytes())
	}
	return string(answer), err
}

// Particulars gives the step's command or target, which private mode must not show.
func (s Step) Particulars() string {
	if s.Window == nil {
		return strings.TrimSpace(strings.Join(s.Env, " ") + " " + shell.Quote(s.Command...))
	}
	text := fmt.Sprint("owned by one of the processes ", s.Window.Owners)
	if s.Window.TTY != "" {
		text += ", showing " + s.Window.TTY
	}
	if s.Window.Names != nil {
		text += ", titled " + shell.Quote(s.Window.Names...)
	}
	return text
}
