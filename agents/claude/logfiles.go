package claude

import (
	"io/fs"
	"path"
	"strings"

	"github.com/tidwall/gjson"

	"telltale/sessions"
	"telltale/sessions/transcript"
)

func (logFormat) Identify(name, record string, _ bool) (transcript.Header, bool) {
	id, cwd := gjson.Get(record, "sessionId").Str, gjson.Get(record, "cwd").Str
	if id == "" || cwd == "" {
		return transcript.Header{}, false
	}
	// A forked transcript begins with rows of the session that it came from, so its name counts for more.
	stem := strings.TrimSuffix(path.Base(name), ".jsonl")
	if len(stem) == len(id) && strings.Count(stem, "-") == 4 {
		id = stem
	}
	return transcript.Header{ID: sessions.NewID(ID, id), Cwd: cwd}, true
}

func (logFormat) Find(home fs.FS, id string) []string {
	names, _ := fs.Glob(home, "projects/*/"+id+".jsonl") // Only a bad pattern fails.
	return names
}

// Subagents lists the folder that is named after the session. Not all of them are
// named in the transcript: a subagent may still be at work, or belong to a skill.
func (logFormat) Subagents(home fs.FS, log string, _ bool) (map[string]string, bool) {
	names := map[string]string{}
	folder := strings.TrimSuffix(log, ".jsonl") + "/subagents"
	_ = fs.WalkDir(home, folder, func(name string, _ fs.DirEntry, _ error) error { // What cannot be listed holds nothing to find.
		if id, ok := subagentID(name); ok {
			names[id] = name
		}
		return nil
	})
	return names, true
}

// subagentID reads the name of a subagent's log.
func subagentID(name string) (string, bool) {
	stem, isLog := strings.CutSuffix(path.Base(name), ".jsonl")
	id, isAgent := strings.CutPrefix(stem, "agent-")
	return id, isLog && isAgent
}
