package focus

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"runtime"
	"time"

	"telltale/sessions"
)

// openTimeout is how long an opener gets to fail. xdg-open may last as long as the program that it starts.
const openTimeout = time.Second

// ShowFolder shows a session's folder in the file manager. Its errors do not name the folder.
func ShowFolder(ctx context.Context, place sessions.Place) error {
	if info, err := os.Stat(place.Folder); err != nil || !info.IsDir() {
		return errors.New("the folder has been moved or deleted")
	}
	if runtime.GOOS == macOS {
		return launch(ctx, macOpen, "-R", place.Folder) // Opening a folder named X.app would run it.
	}
	return Open(ctx, place.Folder)
}

// Open hands an absolute path or a URL to the program that the user has chosen for it.
func Open(ctx context.Context, target string) error {
	if runtime.GOOS == macOS {
		return launch(ctx, macOpen, target)
	}
	return launch(ctx, "xdg-open", target)
}

func launch(ctx context.Context, opener string, args ...string) error {
	command := exec.Command(opener, args...)
	ended := make(chan error, 1)
	go func() { ended <- command.Run() }()
	select {
	case err := <-ended:
		if err != nil {
			return fmt.Errorf("%s could not open it: %w", opener, err)
		}
	case <-time.After(openTimeout):
	case <-ctx.Done():
	}
	return nil
}
