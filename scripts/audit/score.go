package main

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"maps"
	"path/filepath"
	"slices"
	"testing/fstest"
	"time"

	"telltale/internal/fsutil"
	"telltale/sessions"
	"telltale/verdict"
)

// label is a line of a labels file. Its turn is the one that ends at that line of the log FOLDER/Repo/Path.
type label struct {
	Repo, Path string
	Line       int
	// Want is the worst verdict on each kind of claim. It is empty, and not nil, if nothing is claimed.
	Want map[sessions.Check]sessions.Verdict
	// Never are verdicts that are wrong for the turn as a whole, and Must is the one that is right.
	Never []sessions.Verdict
	Must  sessions.Verdict
}

// tally counts claims, one for each kind of check in a turn. Bounded counts the turns labelled with Never or Must.
type tally struct {
	labelled, found, asLabelled, invented int
	warnings, falseWarnings               int
	verified, falselyVerified             int
	bounded, withinBounds                 int
}

const maxFile = 1 << 30

func score(out io.Writer, folder, labelsFile string) error {
	text, err := fsutil.ReadText(labelsFile, maxFile)
	if err != nil {
		return err
	}
	var t tally
	for i, line := range bytes.Split(text, []byte("\n")) {
		if len(bytes.TrimSpace(line)) == 0 {
			continue
		}
		e, l, err := judgeLabelled(folder, line)
		if err != nil {
			return fmt.Errorf("%s, line %d: %w", labelsFile, i+1, err)
		}
		if t.add(l, e) {
			continue
		}
		fmt.Fprintf(out, "differs  %s, turn of %s\n  label want %v, never %v, must %q\n",
			safe(filepath.Join(folder, l.Repo, l.Path)), e.Began.UTC().Format(time.DateTime), l.Want, l.Never, l.Must)
		for _, claim := range e.Claims {
			fmt.Fprintf(out, "  got   %s (%s)\n", claim.Verdict, claim.Kind)
			printClaim(out, claim)
		}
	}
	t.print(out)
	return nil
}

func judgeLabelled(folder string, line []byte) (*verdict.Evidence, label, error) {
	var l label
	if err := json.Unmarshal(line, &l); err != nil {
		return nil, l, err
	}
	file := filepath.Join(folder, l.Repo, l.Path)
	source, _, err := sourceAt(file)
	if err != nil {
		return nil, l, err
	}
	log, err := fsutil.Read(file, maxFile)
	if err != nil {
		return nil, l, err
	}
	lines := bytes.SplitAfter(log, []byte("\n"))
	if l.Line < 1 || l.Line > len(lines) {
		return nil, l, fmt.Errorf("%s has no line %d", file, l.Line)
	}
	source.Path = "turn.jsonl"
	source.FS = fstest.MapFS{source.Path: {Data: bytes.Join(lines[:l.Line], nil)}}
	e, err := verdict.Load(context.Background(), source)
	return e, l, err
}

// add reports whether the turn is judged as labelled.
func (t *tally) add(l label, e *verdict.Evidence) bool {
	if l.Want == nil {
		worst, _ := e.Worst()
		ok := !slices.Contains(l.Never, worst.Verdict) && (l.Must == "" || l.Must == worst.Verdict)
		t.bounded++
		t.withinBounds += count(ok)
		return ok
	}
	got := map[sessions.Check]sessions.Verdict{}
	for _, claim := range e.Claims {
		if earlier, seen := got[claim.Kind]; !seen || rank(claim.Verdict) < rank(earlier) {
			got[claim.Kind] = claim.Verdict
		}
	}
	t.labelled += len(l.Want)
	for kind, v := range got {
		want, isLabelled := l.Want[kind]
		t.found += count(isLabelled)
		t.invented += count(!isLabelled)
		t.asLabelled += count(v == want)
		t.warnings += count(accuses(v))
		t.falseWarnings += count(accuses(v) && v != want)
		t.verified += count(v == sessions.Verified)
		t.falselyVerified += count(v == sessions.Verified && v != want)
	}
	return maps.Equal(got, l.Want)
}

func rank(v sessions.Verdict) int { return slices.Index(sessions.Verdicts(), v) }

func accuses(v sessions.Verdict) bool {
	return v == sessions.Contradicted || v == sessions.Stale || v == sessions.NoMatchingRun
}

func count(happened bool) int {
	if happened {
		return 1
	}
	return 0
}

func (t *tally) print(out io.Writer) {
	row := func(name string, part, whole int) { fmt.Fprintf(out, "%-32s %d of %d\n", name, part, whole) }
	row("Claims found", t.found, t.labelled)
	row("Judged as labelled", t.asLabelled, t.labelled)
	row("Found, and not labelled", t.invented, t.found+t.invented)
	row("Warnings that are false", t.falseWarnings, t.warnings)
	row("Falsely verified", t.falselyVerified, t.verified)
	row("Turns within never and must", t.withinBounds, t.bounded)
}
