package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"runtime/debug"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"telltale/cmd/internal/supported"
	"telltale/internal/git"
	"telltale/internal/home"
	"telltale/sessions"
	"telltale/ui/focus"
	"telltale/verdict/report"
)

type reportOptions struct {
	session, transcript, format, base string
	failOn                            []string
	noWrite, open                     bool
}

func reportCommand() *cobra.Command {
	var o reportOptions
	cmd := &cobra.Command{
		Use:   "report",
		Short: "Check a session's claims against its log",
		Long: "Sets what an agent's last answer claims about tests, build, lint and types beside what it ran and edited,\n" +
			"and lists changes in the diff that weaken a check. Run by an agent, it reports on that agent's own session;\n" +
			"run by a person, on the repository's latest.",
		Example: "  telltale report --open\n  telltale report --no-write --fail-on stale,contradicted,test_skipped",
		Args:    cobra.MatchAll(cobra.NoArgs, func(*cobra.Command, []string) error { return o.validate() }),
		RunE:    func(cmd *cobra.Command, _ []string) error { return o.run(cmd) },
	}
	flags := cmd.Flags()
	flags.StringVar(&o.session, "session", "", "report on the session `AGENT:ID`, as status --json names it")
	flags.StringVar(&o.transcript, "transcript", "", "report on the transcript or rollout in `FILE`")
	flags.StringVar(&o.format, "format", string(report.Text), "print as `FORMAT`: text, json, markdown or html")
	flags.StringVar(&o.base, "base", "", "look for findings since the merge base with `REF` (default: origin's main branch, else HEAD)")
	flags.StringSliceVar(&o.failOn, "fail-on", nil, "exit 10 on any verdict or finding code in the comma-separated `LIST`")
	flags.BoolVar(&o.noWrite, "no-write", false, "do not save the report in the git folder")
	flags.BoolVar(&o.open, "open", false, "open the saved page in the browser")
	cmd.MarkFlagsMutuallyExclusive("session", "transcript")
	cmd.MarkFlagsMutuallyExclusive("no-write", "open")
	return cmd
}

func (o *reportOptions) validate() error {
	if !slices.Contains(report.Formats(), report.Format(o.format)) {
		return fmt.Errorf("there is no format %q; choose from %s", o.format, listed(report.Formats()))
	}
	for i, name := range o.failOn {
		o.failOn[i] = strings.TrimSpace(name)
		if !slices.Contains(sessions.Verdicts(), sessions.Verdict(o.failOn[i])) && !slices.Contains(report.Codes(), report.Code(o.failOn[i])) {
			return fmt.Errorf("--fail-on does not know %q; choose from %s, %s", name, listed(sessions.Verdicts()), listed(report.Codes()))
		}
	}
	if id := sessions.ID(o.session); id != "" && (!slices.Contains(sessions.Agents(), id.Agent()) || id.Native() == "") {
		return fmt.Errorf("--session takes claude:ID or codex:ID, not %q", o.session)
	}
	return nil
}

func listed[T ~string](names []T) string {
	return strings.ReplaceAll(strings.Trim(fmt.Sprint(names), "[]"), " ", ", ")
}

func (o *reportOptions) run(cmd *cobra.Command) error {
	// Little of a log is kept, so at its usual pace the collector would run for every megabyte read.
	debug.SetGCPercent(400)
	debug.SetMemoryLimit(48 << 20)

	log, which, err := o.chooseLog()
	if err != nil {
		return err
	}
	header, err := report.Identify(log, supported.Agents().Formats()...)
	if errors.Is(err, fs.ErrNotExist) {
		return exitf(exitNotFound, "there is no file %q", log)
	} else if err != nil {
		return fmt.Errorf("cannot report on %q: %w", log, err)
	}
	repo, inRepo := repoFor(header.Cwd)
	addDiff := func(r *report.Report) error {
		r.Unread = append(r.Unread, "The session is in no git repository, so there is no diff to search and the report is not saved.")
		return nil
	}
	if inRepo {
		addDiff = report.CompareMeanwhile(cmd.Context(), repo, o.base)
	}
	shown, err := report.Load(cmd.Context(), header.Format, log)
	if err != nil {
		return err
	}
	r := report.New(header.ID, shown)
	// The name of the session and of the page are for the reader, and stay out of a document that a program may parse.
	aside := cmd.ErrOrStderr()
	if o.format == string(report.Text) {
		aside = cmd.OutOrStdout()
	}
	fmt.Fprintf(aside, "Session %s (%s)\n\n", r.Session, which)

	if err := addDiff(r); err != nil {
		return exitf(exitUsage, "--base: %w; give a branch, tag or commit", err)
	}
	if err := r.Write(cmd.OutOrStdout(), report.Format(o.format)); err != nil {
		return err
	}
	switch {
	case inRepo && !o.noWrite:
		if err := o.save(cmd.Context(), r, repo, aside); err != nil {
			return err
		}
	case o.open:
		return exitf(exitNotFound, "there is no page to open outside a repository; use --format html > FILE")
	}
	if matched := r.Matches(o.failOn); matched != nil {
		return exitf(exitMatched, "the report has %s", listed(matched))
	}
	return nil
}

func (o *reportOptions) save(ctx context.Context, r *report.Report, repo git.Repo, aside io.Writer) error {
	page, err := r.Save(repo)
	if err != nil {
		return fmt.Errorf("cannot save the report (--no-write only prints it): %w", err)
	}
	fmt.Fprintf(aside, "\nReport: %s\n", page)
	if o.open {
		return focus.Open(ctx, page)
	}
	return nil
}

// repoFor is the work tree that the session began in. Failing that, or from a linked one of the same repository, it is the current one.
func repoFor(began string) (git.Repo, bool) {
	here, inRepo := git.Find(".")
	if there, ok := git.Find(began); ok && (!inRepo || there.CommonDir != here.CommonDir || here.GitDir == here.CommonDir) {
		return there, true
	}
	return here, inRepo
}

// chooseLog finds the log that is meant, and says how it was chosen. It never takes another session for one that was named.
func (o *reportOptions) chooseLog() (log, which string, err error) {
	if o.transcript != "" {
		return o.transcript, "from the file given", nil
	}
	dir, err := home.Find()
	if err != nil {
		return "", "", err
	}
	settings, _ := dir.Settings() // A damaged file still gives the usual homes.
	all := supported.Agents()
	id, which := sessions.ID(o.session), "as named"
	if id == "" {
		id, _ = all.Caller(settings)
		which = "the one that ran this command"
	}
	if id != "" {
		found, ok := all.LogOf(settings, id)
		if !ok {
			return "", "", exitf(exitNotFound, "no log of the session %q was found; give its whole id, or its file with --transcript", id)
		}
		return found.Path, which, nil
	}
	repo, ok := git.Find(".")
	if !ok {
		return "", "", exitf(exitNotFound, "this folder is not in a git repository; run it from one, or give --session or --transcript")
	}
	for found := range all.LatestIn(settings, repo.WorkTree) {
		return found.Path, "this repository's latest", nil
	}
	return "", "", exitf(exitNotFound, "no Claude Code or Codex session has run in this repository; give --session or --transcript for one elsewhere")
}

func snippetCommand() *cobra.Command {
	return &cobra.Command{
		Use:     "snippet",
		Short:   "Print instructions that make an agent check its own claims",
		Example: "  telltale snippet >> AGENTS.md",
		Args:    cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			_, err := fmt.Fprint(cmd.OutOrStdout(), report.Snippet)
			return err
		},
	}
}
