package claude

import (
	"bufio"
	"bytes"
	"io"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"telltale/internal/fsutil"
)

const (
	// maxNameSearch is how much of a transcript's end is searched for the command that named its session.
	maxNameSearch = 32 << 20
	// namePoll is the pause between searches while the command may still be on its way to the transcript.
	namePoll  = 250 * time.Millisecond
	renameTag = "<command-name>/rename</command-name>"
)

// typedName is a session's name, if the transcript shows it being typed after /rename. The session file alone
// proves nothing: it also calls a name the user's that /branch made from a prompt, or that a bare /rename generated.
type typedName struct {
	proven string
	// sought is the name that has been looked for in transcript, up to the offset searched.
	sought, transcript string
	searched           int64
	// until ends the search.
	until time.Time
}

// update checks the name in a process's session file. It returns when to look again, or zero.
func (n *typedName) update(p *process, now time.Time) time.Time {
	name := p.file.name
	if name == "" || name == n.proven {
		*n = typedName{proven: name}
		return time.Time{}
	}
	if name != n.sought || p.transcript != n.transcript {
		*n = typedName{sought: name, transcript: p.transcript, until: now.Add(transcriptWait)}
	}
	if n.until.IsZero() {
		return time.Time{}
	}
	if n.search() {
		n.proven = name
		return time.Time{}
	}
	if now.After(n.until) {
		n.until = time.Time{}
		return time.Time{}
	}
	return now.Add(namePoll)
}

// inherit keeps the proof when a conversation moves to another process, which update drops if the name differs there.
func (n *typedName) inherit(earlier typedName) {
	if n.proven == "" && n.sought == earlier.proven {
		n.proven = earlier.proven
	}
}

// search reads the whole lines that are new since the last search.
func (n *typedName) search() bool {
	file, info, err := fsutil.Open(n.transcript)
	if err != nil {
		return false
	}
	defer file.Close()
	n.searched = max(n.searched, info.Size()-maxNameSearch)
	lines := bufio.NewReaderSize(io.NewSectionReader(file, n.searched, info.Size()-n.searched), 64<<10)
	for {
		// A longer line comes in pieces, none of which is a record.
		line, err := lines.ReadSlice('\n')
		if err != nil && err != bufio.ErrBufferFull { //nolint:errorlint // ReadSlice returns it bare.
			return false
		}
		n.searched += int64(len(line))
		if bytes.Contains(line, []byte("/rename")) && typedAfterRename(line) == n.sought {
			return true
		}
	}
}

// typedAfterRename gives the argument of /rename, if the record is Claude Code's own note of that command.
func typedAfterRename(record []byte) string {
	fields := gjson.GetManyBytes(record, "type", "subtype", "content")
	isCommand := fields[0].Str == "system" && fields[1].Str == "local_command"
	if !isCommand || !strings.HasPrefix(fields[2].Str, renameTag) {
		return ""
	}
	return strings.TrimSpace(tagged(fields[2].Str, "command-args"))
}
