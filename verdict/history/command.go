package history

import (
	"slices"
	"strings"

	"telltale/internal/fsutil"
	"telltale/internal/shell"
	"telltale/sessions"
	"telltale/sessions/transcript"
	"telltale/verdict/runner"
)

func lineOf(c *call, outcome transcript.Outcome) runner.Line {
	outcome.Output = runner.WithoutColour(outcome.Output)
	steps, err := shell.Parse(c.line, shell.Env{Dir: c.cwd})
	if err != nil && outcome.Status != transcript.Failed {
		// What could not be read may have done anything.
		steps = append(steps, shell.Command{Program: shell.Unknown})
	}
	for i, step := range steps {
		if !shell.Known(step.Dir) && !step.Remote && strings.Contains(c.line, "mktemp") {
			steps[i].Dir = "/tmp/mktemp"
		}
	}
	return runner.Line{Text: c.line, Dir: c.cwd, Steps: steps, Outcome: outcome}
}

// recordCommand keeps a command line with its runs and its edits.
func (r *recorder) recordCommand(c *call, ended Moment, outcome transcript.Outcome) {
	line := lineOf(c, outcome)
	command := &Command{Line: head(c.line), Folder: c.cwd, At: c.began.At, Subagent: r.subagent, Began: c.began}
	describe(command, line)
	c.recorded = command
	command.AsksCI = slices.ContainsFunc(line.Steps, asksCI)
	command.OnlyLooks = !slices.ContainsFunc(line.Steps, func(step shell.Command) bool {
		return !runner.IsInformative(step) && runner.Recognise(step) == nil || slices.Contains(step.Args, "install")
	})

	edits := r.editsIn(line, command)
	edits = append(edits, observedEdits(line, command, edits)...)
	// Against other lines a run counts from its line's start and an edit from its line's end.
	// An edit that a run of its own line follows is given the line's start too, and so is a formatter,
	// which is done at once when it is started beside a run.
	for _, edit := range edits {
		step := edit.Ended.step
		edit.Ended = ended
		isFollowed := slices.ContainsFunc(command.Runs, func(run *Run) bool { return run.Began.step >= step })
		if isFollowed || edit.mayBeIdle && edit.Possible {
			edit.Ended = c.began
		}
		edit.Ended.step = step
		// Where commands have records of their own, one without may never have started.
		edit.Possible = edit.Possible || outcome.Status == transcript.Unknown && r.traits.SeparateOutcomes
		r.keep(edit)
	}
	r.noteTSConfigsShown(line)
	r.doubtEmptyTypeChecks(command)
	r.commands = append(r.commands, command)
	r.forgetOldest()
}

func asksCI(step shell.Command) bool {
	if step.Name != "gh" && step.Name != "glab" {
		return false
	}
	return anyIn(step.Args, "checks", "run", "ci", "pipeline") ||
		containsAny(strings.Join(step.Args, " "), "statusCheckRollup", "check-runs")
}

// describe fills in what came of a command.
func describe(command *Command, line runner.Line) {
	command.Output = tail(line.Outcome.Output)
	if line.Outcome.Status != transcript.Unknown {
		command.Exit = new(line.Outcome.Exit)
	}
	command.Runs, command.Guesses = nil, nil
	for _, found := range line.Runs() {
		step := line.Steps[found.Step]
		run := &Run{
			Command:    command,
			Kinds:      provenKinds(found),
			Text:       head(shell.Join(append([]string{step.Program}, step.Args...))),
			Result:     found.Result,
			Basis:      found.Basis,
			Began:      command.Began,
			Check:      found.Check,
			Language:   found.Language(),
			Summary:    found.Summary,
			Inner:      found.Inner,
			NotStarted: found.NotStarted,
			Guessed:    found.Guessed,
		}
		run.Began.step = found.Step
		if run.Guessed {
			command.Guesses = append(command.Guesses, run)
		} else {
			command.Runs = append(command.Runs, run)
		}
	}
}

// provenKinds adds to a task's own kind those that its tools prove besides.
func provenKinds(run *runner.Run) []sessions.Check {
	kinds := slices.Clone(run.Check.Kinds)
	if !run.Check.IsTask() {
		return kinds
	}
	var more []sessions.Check
	for _, inner := range run.Inner {
		more = append(more, inner.Kinds...)
	}
	switch run.Language() {
	case runner.Go, runner.Rust, runner.Swift, runner.Java, runner.DotNet:
		if kinds[0] != sessions.Lint {
			more = append(more, sessions.Build, sessions.Typecheck)
		}
	}
	for _, kind := range more {
		if !slices.Contains(kinds, kind) && kind != sessions.Tests {
			kinds = append(kinds, kind)
		}
	}
	return kinds
}

// editsIn lists a line's edits, each marked with its step.
func (r *recorder) editsIn(line runner.Line, command *Command) (edits []*Edit) {
	for i, step := range line.Steps {
		own := EditsOf(step)
		program := runner.Unwrap(step)
		isOwnScript := !isRun(command, i) && r.wrote(program.Path(program.Program), edits)
		if isOwnScript || step.Program == shell.Unknown {
			own = append(own, &Edit{By: program.Name, Possible: true})
		}
		if hookChangedFiles(step, line) {
			own = append(own, &Edit{By: "a git hook", Possible: true})
		}
		for _, edit := range own {
			edit.Ended.step = i
			if edit.Path == "" && shell.Known(step.Dir) && r.isElsewhere(step.Dir) {
				edit.Path = step.Dir
			}
			if settleByOutput(edit, line) {
				edits = append(edits, edit)
			}
		}
	}
	return edits
}

// isElsewhere reports whether a folder is apart from the session's, so that what changes there is not the project.
func (r *recorder) isElsewhere(dir string) bool {
	return r.folder != "" && dir != "" && !fsutil.Within(dir, r.folder) && !fsutil.Within(r.folder, dir)
}

func isRun(command *Command, step int) bool {
	return slices.ContainsFunc(command.Runs, func(run *Run) bool { return run.Began.step == step })
}

// wrote reports whether a program is a scratch script that the session wrote itself, which is how agents make sweeping edits.
func (r *recorder) wrote(program string, sameLine []*Edit) bool {
	return r.scripts[program] ||
		isScratch(program, r.folder) && slices.ContainsFunc(sameLine, func(edit *Edit) bool { return edit.Path == program })
}

// observedEdits covers the files that the agent saw change and the line does not account for.
// They are put at the last step that could have changed them, and a run is the last suspect.
func observedEdits(line runner.Line, command *Command, known []*Edit) (edits []*Edit) {
	if len(line.Outcome.Changed) == 0 {
		return nil
	}
	suspect := 0
	for i, step := range line.Steps {
		mayEdit := slices.ContainsFunc(known, func(edit *Edit) bool {
			return edit.Ended.step == i && (edit.Path == "" || edit.Possible)
		})
		if mayEdit || !isRun(command, i) && !runner.IsInformative(step) {
			suspect = i
		}
	}
	for _, file := range line.Outcome.Changed {
		file = shell.Command{Dir: command.Folder}.Path(file)
		if !slices.ContainsFunc(known, func(edit *Edit) bool { return edit.Path == file && !edit.Possible }) {
			edits = append(edits, &Edit{Path: file, Ended: Moment{step: suspect}})
		}
	}
	return edits
}

// head and tail cut at a space or a line break, so that no secret is left as a piece too short to recognise.
func head(text string) string {
	if len(text) <= maxLine {
		return strings.Clone(text)
	}
	return text[:max(0, strings.LastIndexAny(text[:maxLine], " \n"))] + " …"
}

func tail(output string) string {
	output = strings.TrimRight(output, " \r\n")
	if len(output) <= maxOutput {
		return strings.Clone(output)
	}
	_, kept, _ := strings.Cut(output[len(output)-maxOutput:], "\n")
	// A key's first line is what marks the rest as secret, so a key that loses it goes whole.
	dropped := output[:len(output)-len(kept)]
	if strings.Count(dropped, "-----BEGIN") > strings.Count(dropped, "-----END") {
		_, kept, _ = strings.Cut(kept, "-----END")
	}
	return "…\n" + kept
}
