// Package session is what the gates and the brief know about the session that made a hook call.
package session

import (
	"crypto/sha256"
	"fmt"
	"os"
	"path/filepath"
	"time"

	"telltale/hooks/event"
	"telltale/internal/home"
)

// MaxAge is how long anything about a session is kept.
const MaxAge = 30 * 24 * time.Hour

// Memo carries a session's state from one hook call to the next.
type Memo struct {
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
	if before, err = stored.Load(); err != nil {
		return before, err
	}
	after := before
	if change(&after); after == before {
		return before, nil
	}
	if _, err := os.Stat(stored.Path); err != nil {
		prune(filepath.Dir(stored.Path))
	}
	err = stored.Update(func(memo *Memo) error {
		before = *memo
		change(memo)
		return nil
	})
	return before, err
}

// Digest stands for a text without keeping it, and is safe in a file's name.
func Digest(text string) string {
	sum := sha256.Sum256([]byte(text))
	return fmt.Sprintf("%x", sum[:12])
}

func file(call event.Call) home.File[Memo] {
	return home.File[Memo]{Path: call.Home.Path("memos", Digest(string(call.ID()))+".json"), Version: 1}
}

// prune does what it can: whatever it misses, the next new session finds.
func prune(folder string) {
	entries, _ := os.ReadDir(folder)
	for _, entry := range entries {
		if info, err := entry.Info(); err == nil && time.Since(info.ModTime()) > MaxAge {
			_ = os.Remove(filepath.Join(folder, entry.Name()))
		}
	}
}
