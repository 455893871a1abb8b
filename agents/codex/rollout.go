package codex

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"telltale/detect/tail"
	"telltale/sessions/transcript"
)

// rollout is a log that a Codex process holds open for writing.
type rollout struct {
	// Header has no Meta until the first line has been understood.
	transcript.Header
	// home is empty if the rollout is in no listed one.
	home, path string
	// strayHome is the home that it is in instead, if the user should be told.
	strayHome string
	// fault says what is wrong with its first line.
	fault string
}

// identify finds a rollout's home and reads its first line.
func (f *finder) identify(path string) *rollout {
	if r := f.rollouts[path]; r != nil && (r.Meta != nil || r.home == "") {
		return r
	}
	r := &rollout{}
	r.home, r.path = f.locate(path)
	if r.home == "" {
		r.strayHome = strayHomeOf(path, f.homes)
		f.env.Problems.Once("a rollout is outside every known home; to follow it, add its home to codex_homes", "path", path)
		return r
	}
	info, err := os.Stat(r.path)
	firstLinePending := err == nil && info.Size() == 0
	if firstLinePending || errors.Is(err, fs.ErrNotExist) {
		return r
	}
	header, known, err := tail.ReadHeader(r.path, logFormat{})
	f.env.Problems.Unreadable(r.path, err)
	switch {
	case err != nil:
	case !known || header.Meta == nil || !transcript.PlainID(header.Meta.ID):
		r.fault = "its first line is not a session_meta with an id"
	case !filepath.IsAbs(header.Cwd):
		r.fault = "its cwd is not absolute"
	default:
		r.keep(header)
	}
	if r.fault != "" {
		f.env.Problems.Once("a rollout was skipped", "path", path, "cause", r.fault)
	}
	return r
}

// keep clones the header's strings, which would pin the whole first line and the model's instructions in it.
func (r *rollout) keep(header transcript.Header) {
	r.Header = header
	meta := r.Meta
	texts := []*string{&r.Cwd, &meta.ID, &meta.Root, &meta.Parent, &meta.ForkOf, &meta.Originator, &meta.Source, &meta.Version}
	for _, text := range texts {
		*text = strings.Clone(*text)
	}
}

func (f *finder) awaitsFirstLine(path string) bool {
	for _, r := range f.rollouts {
		if r.path == path {
			return r.Meta == nil && r.fault == ""
		}
	}
	return false
}
