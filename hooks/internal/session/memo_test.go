package session

import (
	"fmt"
	"os"
	"path/filepath"
	"testing"
	"time"

	"telltale/hooks/event"
	"telltale/internal/home"
)

func TestMemosAreCapped(t *testing.T) {
	call := event.Call{Event: event.Event{Name: event.SessionStart, Source: "startup"}, Home: home.Dir(t.TempDir())}
	folder := call.Home.Path(MemoFolder)
	if err := os.Mkdir(folder, 0o700); err != nil {
		t.Fatal(err)
	}
	for n := range maxMemos + 50 {
		for _, name := range []string{"%d.json", ".%d.json.lock"} {
			path := filepath.Join(folder, fmt.Sprintf(name, n))
			if err := os.WriteFile(path, nil, 0o600); err != nil {
				t.Fatal(err)
			}
			if err := os.Chtimes(path, time.Time{}, time.Now().Add(-time.Duration(n)*time.Minute)); err != nil {
				t.Fatal(err)
			}
		}
	}
	NoteStart(call)
	if left, _ := os.ReadDir(folder); len(left) != 2*maxMemos {
		t.Errorf("%d memos and locks are left", len(left))
	}
	if _, err := os.Stat(filepath.Join(folder, "0.json")); err != nil {
		t.Error("the newest went:", err)
	}
	if memo, err := Load(call); err != nil || memo.Began.IsZero() {
		t.Errorf("the new memo is %+v (%v)", memo, err)
	}
}
