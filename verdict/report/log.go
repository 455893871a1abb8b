package report

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"strings"

	"telltale/internal/fsutil"
	"telltale/internal/git"
	"telltale/internal/home"
	"telltale/sessions"
	"telltale/sessions/transcript"
	"telltale/verdict"
)

// Identify says whose log a file is.
func Identify(log string, formats ...transcript.Format) (transcript.Header, error) {
	if err := transcript.CheckName(log); err != nil {
		return transcript.Header{}, err
	}
	file, _, err := fsutil.Open(log)
	if err != nil {
		return transcript.Header{}, err
	}
	defer file.Close()
	header, ok := transcript.ReadHeader(file, log, formats...)
	if !ok {
		var names []string
		for _, format := range formats {
			names = append(names, format.Name())
		}
		return header, errors.New("it is not a " + strings.Join(names, " or a "))
	}
	return header, nil
}

// Load reads the whole of the log at a path.
func Load(ctx context.Context, format transcript.Format, log string) (*verdict.Evidence, error) {
	log, err := filepath.Abs(log)
	if err != nil {
		return nil, err
	}
	return verdict.Load(ctx, verdict.Source{Format: format, FS: os.DirFS("/"), Path: strings.TrimPrefix(log, "/")})
}

// ForPlace writes a live session's report afresh, and returns the path of its page.
// The report of a session that is in no repository goes into Telltale's home.
func ForPlace(
	ctx context.Context, dir home.Dir, agentTitle string, format transcript.Format, place sessions.Place,
) (string, error) {
	r, err := OfPlace(ctx, agentTitle, format, place)
	if err != nil {
		return "", err
	}
	if repo, ok := git.Find(place.Folder); ok {
		return r.Save(repo)
	}
	return r.SaveInHome(dir)
}

// OfPlace makes a live session's report, and saves nothing.
func OfPlace(ctx context.Context, agentTitle string, format transcript.Format, place sessions.Place) (*Report, error) {
	if format == nil {
		return nil, errors.New("this agent's logs cannot be read")
	}
	if place.Transcript == "" {
		return nil, errors.New("the session has no log yet")
	}
	shown, err := Load(ctx, format, place.Transcript)
	if err != nil {
		return nil, err
	}
	r := New(place.ID, agentTitle, shown)
	if repo, ok := git.Find(place.Folder); ok {
		err = r.Compare(ctx, repo, "")
	}
	return r, err
}

// SaveInHome is Save for a session that has no repository on this machine.
func (r *Report) SaveInHome(dir home.Dir) (string, error) {
	return r.save(string(dir), "reports", string(dir))
}
