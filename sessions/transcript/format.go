package transcript

import (
	"bufio"
	"io"
	"io/fs"
	"strings"

	"github.com/tidwall/gjson"

	"telltale/sessions"
)

// Format is one agent's kind of log: a file with a JSON record on each line.
type Format interface {
	Agent() sessions.Agent
	// Name is what the agent's users call such a file, to follow "a".
	Name() string
	Traits() Traits
	// Decode emits the events of one valid record. Records are decoded side by side, so it keeps no state.
	Decode(record string, emit func(Event))
	// Identify says whose log a file is, if one of its records tells. First is set for the first line.
	Identify(name, record string, first bool) (Header, bool)
	// Find lists the logs in a home whose whole id matches a pattern, such as a plain id or "*".
	Find(home fs.FS, id string) (names []string)
	// Subagents maps ids to the logs that may be those of a log's subagents.
	// Delegated says whether the log names any. Own is set if every one listed is this log's.
	Subagents(home fs.FS, log string, delegated bool) (names map[string]string, own bool)
}

// Traits are the ways in which formats differ that a reader of events must allow for.
type Traits struct {
	// ProvisionalEndings is set if an Ended is only the last thing written so far, and more work reopens the turn.
	ProvisionalEndings bool
	// SeparateOutcomes is set if outcomes come as Ran and Patched, and Returned has none.
	SeparateOutcomes bool
	// WholeMessages is set if each Said is a message of its own, and not a block of a longer one.
	WholeMessages bool
	// UnreportedSubagents is set if a subagent's end may be missing from its parent's log, so that only its own log tells whether it runs.
	UnreportedSubagents bool
	// TurnMarks are texts of which every record that begins or ends a turn has one.
	// A format that gives them is searched far back for the start of a long turn.
	TurnMarks []string
}

// Header says whose log a file is.
type Header struct {
	Format Format
	ID     sessions.ID
	Cwd    string
	// Meta is nil unless the log's first record describes it.
	Meta *Meta
}

// ReadHeader identifies the log with a file name from its first records.
// It reports false if they are in none of the formats, or have not been written yet.
func ReadHeader(r io.Reader, name string, formats ...Format) (Header, bool) {
	lines := bufio.NewScanner(io.LimitReader(r, 2*maxRecord))
	lines.Buffer(nil, 2*maxRecord)
	for first := true; lines.Scan(); first = false {
		record := trim(lines.Text())
		if !gjson.Valid(record) {
			continue
		}
		for _, format := range formats {
			if header, ok := format.Identify(name, record, first); ok {
				header.Format = format
				return header, true
			}
		}
	}
	return Header{}, false
}

// PlainID reports whether an agent's id for a session is safe to put in a path or a pattern.
func PlainID(id string) bool {
	const letters = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789-_"
	return id != "" && len(id) <= 128 && strings.Trim(id, letters) == ""
}
