// Package session is what the checks know about the session that made a hook call.
package session

import (
	"crypto/sha256"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"time"

	"telltale/hooks/event"
	"telltale/internal/fsutil"
	"telltale/internal/home"
)

// MaxAge is how long anything about a session is kept.
const MaxAge = 30 * 24 * time.Hour

// MemoFolder is where the memos are, in Telltale's home.
const MemoFolder = "memos"

const maxMemos = 500

// Memo carries a session's state from one hook call to the next.
type Memo struct {
	// Began is when the session started, if a hook saw that.
	Began time.Time `json:"began,omitzero"`
	// Paused is set from "telltale off" to "telltale on".
	Paused bool   `json:"paused,omitempty"`
	Mode   string `json:"mode,omitempty"`
	// Learned is the learned brief as first given, or nil before that.
	Learned  *string `json:"learned,omitempty"`
	ReadOnly bool    `json:"read_only,omitempty"`
	// Edited is set from an edit, made in EditedTurn, until the agent stops.
	Edited     bool   `json:"edited,omitempty"`
	EditedTurn string `json:"edited_turn,omitempty"`
	// Challenged is the Digest of the last message before the claim gate asked for a rewrite.
	Challenged string `json:"challenged,omitempty"`
}

// Load returns the session's memo.
func Load(call event.Call) (Memo, error) { return file(call).Load() }

// Update changes the session's memo and returns it as it was. A change that changes nothing writes nothing.
func Update(call event.Call, change func(*Memo)) (before Memo, err error) {
	stored := file(call)
	before, err = stored.Load()
	if err != nil {
		return before, err
	}
	after := before
	change(&after)
	if after == before {
		return before, nil
	}
	if !fsutil.Exists(stored.Path) {
		prune(filepath.Dir(stored.Path))
	}
	err = stored.Update(func(memo *Memo) error {
		before = *memo
		change(memo)
		return nil
	})
	return before, err
}

// NoteStart is a check that only notes when a new session began. A resumed one began earlier.
func NoteStart(call event.Call) event.Answer {
	if call.Name != event.SessionStart || !slices.Contains([]string{"startup", "clear", "fork"}, call.Source) {
		return event.Answer{}
	}
	_, err := Update(call, func(m *Memo) {
		if m.Began.IsZero() {
			m.Began = time.Now().UTC()
		}
	})
	if err != nil {
		call.Log.Error("the session's start was not noted", "cause", err)
	}
	return event.Answer{}
}

// Digest stands for a text without keeping it, and is safe in a file's name.
func Digest(text string) string {
	sum := sha256.Sum256([]byte(text))
	return fmt.Sprintf("%x", sum[:12])
}

func file(call event.Call) home.File[Memo] {
	path := call.Home.Path(MemoFolder, Digest(string(call.ID()))+".json")
	return home.File[Memo]{Path: path, Version: 1, Quick: true}
}

// prune makes room for one more memo. It looks at a bounded number: whatever it misses, the next new session finds.
func prune(folder string) {
	dir, err := os.OpenFile(folder, os.O_RDONLY|syscall.O_DIRECTORY, 0)
	if err != nil {
		return
	}
	defer dir.Close()
	files, _ := dir.Readdir(4 * maxMemos)
	slices.SortFunc(files, func(a, b fs.FileInfo) int { return b.ModTime().Compare(a.ModTime()) })
	memos := 0
	for _, file := range files {
		path := filepath.Join(folder, file.Name())
		isMemo := !strings.HasPrefix(file.Name(), ".")
		if isMemo {
			memos++
		}
		switch {
		case time.Since(file.ModTime()) > MaxAge:
			_ = os.Remove(path)
		case isMemo && memos >= maxMemos:
			_ = os.Remove(path)
			_ = os.Remove(home.LockPath(path))
		}
	}
}
