package history

import (
	"strings"
	"time"

	"telltale/sessions"
	"telltale/sessions/transcript"
)

// turnTracker follows the latest turn of a log.
type turnTracker struct {
	id    string
	began Moment
	ended time.Time
	// lateStart is the time of a prompt that was written after the first reply to it, or zero.
	lateStart time.Time
	// said is what the model has said since it last used a tool.
	said []string
}

func (t *turnTracker) add(e transcript.Event, now Moment) {
	const mostBlocks = 8
	switch e.Kind {
	case transcript.Began:
		if t.began == (Moment{}) && transcript.StartsLate(e, now.At) {
			t.id, t.lateStart = e.Turn, e.At
			t.began = Moment{At: e.At, row: 1}
			return
		}
		*t = turnTracker{id: e.Turn, began: now}
	case transcript.Prompted:
		if t.lateStart.IsZero() || !e.At.Equal(t.lateStart) {
			t.ended, t.said = time.Time{}, nil
		}
	case transcript.Called, transcript.Resumed:
		t.ended, t.said = time.Time{}, nil
	case transcript.Said:
		if e.Text != "" {
			t.said = append(t.said[max(0, len(t.said)-mostBlocks):], e.Text)
		}
	case transcript.Ended:
		t.ended = e.At
		if e.Ending == sessions.Interrupted {
			t.said = nil
		} else if e.Text != "" {
			t.said = []string{e.Text}
		}
	}
}

// turn gives the model's last message, which may have come in blocks, as the answer.
func (t *turnTracker) turn(traits transcript.Traits) Turn {
	blocks := t.said
	if traits.WholeMessages && len(blocks) > 0 {
		blocks = blocks[len(blocks)-1:]
	}
	return Turn{Began: t.began, Ended: t.ended, Answer: strings.Join(blocks, "\n\n")}
}

// reached reports whether the log has come as far as the given answer to the given turn.
func (t *turnTracker) reached(id, answer string) bool {
	if id != "" && t.id != "" && id != t.id || len(t.said) == 0 {
		return false
	}
	// The reader cuts the middle out of a huge text, so only its end can be compared.
	const compared = 32 << 10
	said := strings.TrimSpace(t.said[len(t.said)-1])
	return strings.HasSuffix(strings.TrimSpace(answer), said[max(0, len(said)-compared):])
}
