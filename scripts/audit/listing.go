package main

import (
	"crypto/sha256"
	"fmt"
	"io"
	"slices"
	"strings"
	"time"

	"telltale/internal/secrets"
	"telltale/internal/textutil"
	"telltale/sessions"
	"telltale/verdict"
)

// listing prints turns as they are judged, and counts them.
type listing struct {
	out   io.Writer
	shown []string
	// seen holds the turns already judged: a resumed session's log repeats those of the one before.
	seen                  map[[sha256.Size]byte]bool
	logs, skipped, claims int
	counts                map[string]int
}

func newListing(out io.Writer, shown []string) *listing {
	return &listing{out: out, shown: shown, seen: map[[sha256.Size]byte]bool{}, counts: map[string]int{}}
}

func (l *listing) skip(file string, err error) {
	l.skipped++
	fmt.Fprintf(l.out, "skipped %s: %s\n\n", textutil.Flat(file), textutil.Flat(err.Error()))
}

func (l *listing) add(file string, e *verdict.Evidence) {
	key := sha256.Sum256([]byte(e.Began.String() + e.Answer))
	if l.seen[key] {
		return
	}
	l.seen[key] = true
	where := fmt.Sprintf("%s, turn of %s", textutil.Flat(file), e.Began.UTC().Format(time.DateTime))
	for _, claim := range e.Claims {
		l.claims++
		l.counts[string(claim.Verdict)]++
		if slices.Contains(l.shown, string(claim.Verdict)) {
			fmt.Fprintf(l.out, "%s (%s)  %s\n", claim.Verdict, claim.Kind, where)
			printClaim(l.out, claim)
		}
	}
	judgement := e.Judgement()
	if judgement.Warning == "" || judgement.Warning == sessions.ClaimContradicted {
		return
	}
	l.counts[string(judgement.Warning)]++
	if slices.Contains(l.shown, string(judgement.Warning)) {
		basis := judgement.Basis
		fmt.Fprintf(l.out, "%s  %s\n  says  %s\n  why   %s\n  ran   %s  %s\n\n",
			judgement.Warning, where, safe(e.Answer), basis.Reason, basis.Command, basis.Counts)
	}
}

func printClaim(out io.Writer, claim verdict.Claim) {
	const mostEdits = 3
	fmt.Fprintf(out, "  says  %s\n  why   %s\n", safe(claim.Quote), safe(claim.Reason))
	for _, run := range claim.Runs {
		outcome := strings.TrimSuffix(string(run.Result)+", "+run.Counts(), ", ")
		fmt.Fprintf(out, "  ran   %s %s  (%s)\n", clock(run.Command.At), safe(run.Command.Line), outcome)
	}
	for _, edit := range claim.Edits[:min(len(claim.Edits), mostEdits)] {
		fmt.Fprintf(out, "  edit  %s %s  (by %s)\n", clock(edit.At), safe(edit.Path), safe(edit.By))
	}
	fmt.Fprintln(out)
}

func clock(at time.Time) string { return at.UTC().Format(time.TimeOnly) }

func safe(text string) string { return textutil.OneLine(secrets.Mask(text)) }

func (l *listing) printTotals() {
	fmt.Fprintf(l.out, "%d logs (%d skipped), %d turns, %d claims\n", l.logs, l.skipped, len(l.seen), l.claims)
	for _, v := range sessions.Verdicts() {
		fmt.Fprintf(l.out, "%6d  %s\n", l.counts[string(v)], v)
	}
	for _, warning := range []sessions.Warning{sessions.TestsWeakened, sessions.TestsFailing} {
		fmt.Fprintf(l.out, "%6d  turns with %s\n", l.counts[string(warning)], warning)
	}
}
