package verdict

import (
	"slices"
	"strings"

	"telltale/internal/shell"
	"telltale/sessions/transcript"
)

// finish records a command line with its runs and its edits.
func (r *recorder) finish(c *call, ended moment, outcome transcript.Outcome) {
	if outcome.Status == transcript.Refused {
		return
	}
	outcome.Output = withoutColour(outcome.Output)
	command := &Command{
		Line: head(c.line), Folder: c.cwd, At: c.began.at, Output: tail(outcome.Output), Subagent: r.subagent,
		began: c.began, ended: ended,
	}
	if outcome.Status != transcript.Unknown {
		command.Exit = new(outcome.Exit)
	}
	steps, err := shell.Parse(c.line, shell.Env{Dir: c.cwd})
	edits := r.readSteps(command, steps)
	if err != nil && outcome.Status != transcript.Failed {
		edits = append(edits, &Edit{Possible: true, ended: moment{step: len(steps)}})
	}
	edits = append(edits, observedEdits(command, steps, edits, outcome.Changed)...)
	finished{c.line, steps, outcome}.decide(command.Runs)

	// Against other lines a run counts from its line's start and an edit from its line's end.
	// A run that follows all the edits of its own line is handled by giving those the line's start.
	for _, edit := range edits {
		step := edit.ended.step
		edit.ended = ended
		if slices.ContainsFunc(command.Runs, func(run *Run) bool { return run.began.step >= step }) {
			edit.ended = c.began
		}
		edit.ended.step = step
		edit.Possible = edit.Possible || outcome.Status == transcript.Unknown && r.recordsCommands
		r.keep(edit)
	}
	r.commands = append(r.commands, command)
	r.forget()
}

// readSteps adds a line's runs to command, and returns its edits, each marked with its step.
func (r *recorder) readSteps(command *Command, steps []shell.Command) (edits []*Edit) {
	for i, step := range steps {
		own := EditsOf(step)
		found := recognise(step)
		if program := unwrapInterpreter(step); found == nil && r.wrote(program.Path(program.Program), edits) {
			own = append(own, &Edit{By: program.Name, Possible: true})
		}
		for _, edit := range own {
			edit.ended.step = i
		}
		edits = append(edits, own...)
		for _, c := range found {
			if step.Remote {
				c = c.movedTo(command.Folder)
			}
			run := &Run{Command: command, Kinds: c.kinds, Text: head(shell.Join(append([]string{step.Program}, step.Args...))), check: c, began: command.began}
			run.began.step = i
			command.Runs = append(command.Runs, run)
		}
	}
	return edits
}

// wrote reports whether a program is a scratch script that the session wrote itself, which is how agents make sweeping edits.
func (r *recorder) wrote(program string, sameLine []*Edit) bool {
	return r.scripts[program] || isScratch(program, r.folder) && slices.ContainsFunc(sameLine, func(edit *Edit) bool { return edit.Path == program })
}

// movedTo takes a container's working folder for the project's.
func (c check) movedTo(folder string) check {
	for i := range c.targets {
		c.targets[i].path = strings.Replace(c.targets[i].path, shell.Unknown, folder, 1)
	}
	c.dir = strings.Replace(c.dir, shell.Unknown, folder, 1)
	return c
}

// observedEdits covers the files that the agent saw change and the line does not account for.
// They are put at the last step that could have changed them, and a run is the last suspect.
func observedEdits(command *Command, steps []shell.Command, known []*Edit, changed []string) (edits []*Edit) {
	suspect := 0
	for i, step := range steps {
		isRun := slices.ContainsFunc(command.Runs, func(run *Run) bool { return run.began.step == i })
		isEdit := slices.ContainsFunc(known, func(edit *Edit) bool { return edit.ended.step == i && edit.Path == "" })
		if isEdit || !isRun && !isQuiet(step) && !shell.Listed("echo printf cat tail head grep tee git", step.Name) {
			suspect = i
		}
	}
	for _, file := range changed {
		file = shell.Command{Dir: command.Folder}.Path(file)
		if !slices.ContainsFunc(known, func(edit *Edit) bool { return edit.Path == file && !edit.Possible }) {
			edits = append(edits, &Edit{Path: file, ended: moment{step: suspect}})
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
	if dropped := output[:len(output)-len(kept)]; strings.Count(dropped, "-----BEGIN") > strings.Count(dropped, "-----END") {
		_, kept, _ = strings.Cut(kept, "-----END")
	}
	return "…\n" + kept
}
