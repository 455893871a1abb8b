package history

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"telltale/internal/shell"
	"telltale/sessions"
	"telltale/sessions/transcript"
	"telltale/verdict/runner"
)

// Plain tsc checks nothing if its tsconfig.json lists only references, and its output is the same as for a pass.
// So the recorder notes each such file whose text is in the log, and doubts the passes that rest on it.

// tsconfigChange is what an edit shows of the sources that a tsconfig.json holds.
type tsconfigChange int

const (
	sourcesUnchanged tsconfigChange = iota
	sourcesEmptied
	sourcesRewritten
)

func tsconfigChangeBy(write shell.Write, replaced string) tsconfigChange {
	switch {
	case path.Base(write.Path) != runner.TSConfig:
		return sourcesUnchanged
	case runner.ListsOnlyReferences(write.Text):
		return sourcesEmptied
	case write.Kind == shell.Replace, containsAny(write.Text+replaced, `"files"`, `"include"`):
		return sourcesRewritten
	default:
		return sourcesUnchanged
	}
}

func (r *recorder) noteTSConfigEdit(edit *Edit) {
	switch {
	case edit.Possible:
	case edit.tsconfig == sourcesEmptied:
		r.noteEmptyTSConfig(edit.Path)
	case edit.tsconfig == sourcesRewritten:
		delete(r.emptyTSConfigs, edit.Path)
	}
}

func (r *recorder) noteEmptyTSConfig(file string) {
	if len(r.emptyTSConfigs) < maxOpen {
		r.emptyTSConfigs[strings.Clone(file)] = true
	}
}

// noteTSConfigRead remembers a call of a reading tool until its result comes.
func (r *recorder) noteTSConfigRead(e transcript.Event) {
	if e.Call.Kind != sessions.ReadCall || !strings.Contains(e.Call.Input, runner.TSConfig) {
		return
	}
	detail := e.Call.Detail()
	file := cmp.Or(detail.FilePath, detail.Path)
	if path.Base(file) == runner.TSConfig && len(r.tsconfigReads) < maxOpen {
		r.tsconfigReads[strings.Clone(e.ID)] = shell.Command{Dir: r.cwd}.Path(file)
	}
}

// noteTSConfigsShown looks for a tsconfig.json among the files that a line displays.
func (r *recorder) noteTSConfigsShown(line runner.Line) {
	for _, step := range line.Steps {
		if !slices.Contains([]string{"cat", "bat", "nl", "head", "sed", "jq", "Get-Content"}, step.Name) {
			continue
		}
		for _, arg := range step.Args {
			if path.Base(arg) == runner.TSConfig {
				r.sawTSConfig(step.Path(arg), line.Outcome.Output)
			}
		}
	}
}

// sawTSConfig takes in the text of a file, which also holds for the runs since its last edit.
func (r *recorder) sawTSConfig(file, text string) {
	if !runner.ListsOnlyReferences(text) {
		return
	}
	r.noteEmptyTSConfig(file)
	var edited Moment
	for _, edit := range r.edits {
		if edit.Path == file {
			edited = edit.Ended
		}
	}
	for _, command := range r.commands {
		if command.Began.After(edited) {
			r.doubtEmptyTypeChecks(command)
		}
	}
}

func (r *recorder) doubtEmptyTypeChecks(command *Command) {
	for _, run := range command.Runs {
		if run.Result == runner.Passed && r.emptyTSConfigs[runner.TSConfigOf(run.Check, run.Inner)] {
			// It is not certain to be empty, since a file that it extends may include sources.
			run.Result = runner.Unknown
			run.Basis = "its tsconfig.json lists only references, which tsc does not check without --build"
		}
	}
}
