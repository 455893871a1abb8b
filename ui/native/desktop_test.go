package native

import (
	"bytes"
	"log/slog"
	"strings"
	"testing"
)

func TestANativePanicIsOnlyLogged(t *testing.T) {
	var log bytes.Buffer
	defer slog.SetDefault(slog.Default())
	slog.SetDefault(slog.New(slog.NewTextHandler(&log, nil)))

	if logFailure("float a window", func() error { panic("no such selector") }) {
		t.Error("the call is said to have succeeded")
	}
	if line := log.String(); !strings.Contains(line, "float a window") || !strings.Contains(line, "no such selector") {
		t.Errorf("the log does not name the task and the cause: %s", line)
	}
}
