package monitor

import (
	"testing"

	"telltale/agents/codex"
	"telltale/internal/home"
)

// Users have files in this format. When it changes, migrate them and leave this text as it is.
const stateVersion1 = `{"version": 1, "data": {
	"sessions": {"codex:shop": {
		"first_seen": "2026-01-02T09:00:00Z", "alive": "2026-01-02T09:00:00Z", "seen_turn": "2026-01-02T09:05:00.25Z",
		"name": "till", "muted": true, "hidden": "idle 1767344700250"}},
	"signalled": {"codex-cli": {"codex": "2026-01-02T09:04:00Z"}},
	"snoozed_until": "2026-01-02T10:00:00Z"}}`

func TestStateVersion1OpensWhole(t *testing.T) {
	file := stateFile(newHome(t))
	check(t, home.WriteFile(file.Path, []byte(stateVersion1)))
	memory, err := file.Load()
	check(t, err)
	mark := memory.Marks[shop]
	if mark.Name != "till" || !mark.Muted || mark.Hidden == "" || mark.SeenTurn.UnixMilli() != 1767344700250 || mark.FirstSeen.IsZero() {
		t.Errorf("the mark is %+v", mark)
	}
	if memory.SnoozedUntil.IsZero() || memory.Signalled[codex.CLI][codex.ID].IsZero() {
		t.Errorf("the memory is %+v", memory)
	}
}
