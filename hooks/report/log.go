package report

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"strings"

	"telltale/internal/git"
	"telltale/internal/home"
	"telltale/sessions"
	"telltale/sessions/evidence"
	"telltale/sessions/transcript"
)

var errNotALog = errors.New("it is not a Claude Code transcript or a Codex rollout")

// Identify says whose log a file is.
func Identify(log string) (transcript.Header, error) {
	info, err := os.Stat(log)
	if err != nil {
		return transcript.Header{}, err
	}
	if !info.Mode().IsRegular() {
		return transcript.Header{}, errors.New("it is not a regular file")
	}
	file, err := os.Open(log)
	if err != nil {
		return transcript.Header{}, err
	}
	defer file.Close()
	header, ok := transcript.ReadHeader(file)
	if !ok {
		return header, errNotALog
	}
	// A transcript that Claude has forked begins with rows of the session that it came from, so its name counts for more.
	if name := strings.TrimSuffix(filepath.Base(log), ".jsonl"); header.Meta == nil && len(name) == len(header.ID.Native()) && strings.Count(name, "-") == 4 {
		header.ID = sessions.NewID(sessions.Claude, name)
	}
	return header, nil
}

// Load reads the whole of the log at a path.
func Load(ctx context.Context, agent sessions.Agent, log string) (*evidence.Evidence, error) {
	log, err := filepath.Abs(log)
	if err != nil {
		return nil, err
	}
	return evidence.Load(ctx, sourceAt(agent, log))
}

func sourceAt(agent sessions.Agent, log string) evidence.Source {
	return evidence.Source{Agent: agent, FS: os.DirFS("/"), Path: strings.TrimPrefix(filepath.Clean(log), "/")}
}

// ForPlace writes a live session's report afresh, and returns the path of its page.
// The report of a session that is in no repository goes into Telltale's home.
func ForPlace(ctx context.Context, dir home.Dir, place sessions.Place) (string, error) {
	if place.Transcript == "" {
		return "", errors.New("the session has no log yet")
	}
	shown, err := Load(ctx, place.ID.Agent(), place.Transcript)
	if err != nil {
		return "", err
	}
	r := New(place.ID, shown)
	repo, ok := git.Find(place.Folder)
	if !ok {
		return r.save(string(dir), "reports", string(dir))
	}
	if err := r.Compare(ctx, repo, ""); err != nil {
		return "", err
	}
	return r.Save(repo)
}
