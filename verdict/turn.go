package verdict

import (
	"strings"
	"time"

	"telltale/sessions"
	"telltale/sessions/transcript"
)

// turn follows the latest turn of a log.
type turn struct {
	id           string
	began, ended time.Time
	// said is what the model has said since it last used a tool.
	said []string
}

func (t *turn) add(e transcript.Event) {
	switch e.Kind {
	case transcript.Began:
		*t = turn{id: e.Turn, began: e.At}
	case transcript.Called, transcript.Resumed, transcript.Prompted:
		t.ended, t.said = time.Time{}, nil
	case transcript.Said:
		if e.Text != "" {
			t.said = append(t.said[max(0, len(t.said)-8):], e.Text)
		}
	case transcript.Ended:
		if t.ended = e.At; e.Ending == sessions.Interrupted {
			t.said = nil
		} else if e.Text != "" {
			t.said = []string{e.Text}
		}
	}
}

// answer is the model's last message, which may have come in blocks.
func (t *turn) answer(traits transcript.Traits) string {
	if traits.WholeMessages && len(t.said) > 0 {
		return t.said[len(t.said)-1]
	}
	return strings.Join(t.said, "\n\n")
}

// reached reports whether the log has come as far as the given answer to the given turn.
func (t *turn) reached(id, answer string) bool {
	if id != "" && t.id != "" && id != t.id || len(t.said) == 0 {
		return false
	}
	// The reader cuts the middle out of a huge text, so only its end can be compared.
	const compared = 32 << 10
	said := strings.TrimSpace(t.said[len(t.said)-1])
	return strings.HasSuffix(strings.TrimSpace(answer), said[max(0, len(said)-compared):])
}
