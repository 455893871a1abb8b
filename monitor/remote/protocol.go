package remote

import (
	"encoding/json"
	"fmt"
	"io"
	"time"

	"telltale/monitor/api"
	"telltale/sessions"
)

// A release speaks every protocol from oldestProtocol to protocol. A new key or request needs no new number.
const (
	protocol       = 1
	oldestProtocol = 1
)

// Subcommand is the hidden command that runs the far side.
const Subcommand = "link"

const (
	maxLine     = 4 << 20
	maxSessions = 200
	// minFrameCost is the size that a shorter frame counts as, since each makes a new snapshot.
	minFrameCost = 2 << 10
	// sendRate, in bytes a second, is the pace that the far side keeps its boards to.
	sendRate = 512 << 10
	// More than floodCost bytes within floodWindow is several times what that pace and a report come to.
	floodCost   = 12 << 20
	floodWindow = 5 * time.Second
)

// timing is a link's pace. Tests speed it up.
type timing struct {
	beat time.Duration
	// outOfReach is two missed beats, and giveUp the silence after which either side ends the link.
	outOfReach, giveUp time.Duration
	// firstRetry doubles up to lastRetry, and starts again after a link that lasted for steady.
	firstRetry, lastRetry, steady time.Duration
}

func usualTiming() timing {
	return timing{
		beat: 5 * time.Second, outOfReach: 11 * time.Second, giveUp: 30 * time.Second,
		firstRetry: 2 * time.Second, lastRetry: 5 * time.Minute, steady: time.Minute,
	}
}

// frame is one line, in either direction. With nothing else in it, it is a heartbeat.
type frame struct {
	// Now is the sender's clock. A time in a frame means only its age by that clock.
	Now   time.Time `json:"now"`
	Hello *hello    `json:"telltale,omitempty"`
	Board *board    `json:"board,omitempty"`

	// Call pairs a Request with the frame that has its Answer, its Error or Gone.
	Call    int          `json:"call,omitempty"`
	Request *api.Request `json:"request,omitempty"`
	Answer  *api.Answer  `json:"answer,omitempty"`
	Error   string       `json:"error,omitempty"`
	// Gone says that there is no such session.
	Gone bool `json:"gone,omitempty"`
}

func (f frame) isHeartbeat() bool { return f.Hello == nil && f.Board == nil && f.Call == 0 }

// hello is each side's first frame. The far side speaks first.
type hello struct {
	Protocol int    `json:"protocol"`
	Oldest   int    `json:"oldest"`
	Version  string `json:"version,omitempty"`
	// AwaySeconds is how long the near side has been without this machine's board, if it ever had it.
	AwaySeconds int `json:"away_seconds,omitempty"`
}

// board is all of a machine's own sessions, neither named nor redacted.
type board struct {
	Sessions []sessions.Session `json:"sessions"`
	// Omitted counts the least urgent, past maxSessions.
	Omitted int `json:"omitted,omitempty"`
	// Troubled is as in api.View.
	Troubled bool `json:"troubled,omitempty"`
}

// encode makes a frame's line.
func (f frame) encode() ([]byte, error) {
	f.Now = time.Now().UTC()
	line, err := json.Marshal(f)
	if len(line) >= maxLine {
		return nil, fmt.Errorf("it is larger than the %d MiB that a link carries", maxLine>>20)
	}
	return append(line, '\n'), err
}

func (f frame) write(w io.Writer) error {
	line, err := f.encode()
	if err == nil {
		_, err = w.Write(line)
	}
	return err
}
