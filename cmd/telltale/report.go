package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"runtime/debug"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"telltale/cmd/internal/supported"
	"telltale/internal/git"
	"telltale/internal/home"
	"telltale/internal/textutil"
	"telltale/monitor"
	"telltale/monitor/api"
	"telltale/monitor/remote"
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
		Use:   "report [SESSION]",
		Short: "Check a session's claims against its log",
		Long: `Sets what an agent's last answer claims about tests, build, lint and types beside what it ran and edited,
and lists changes in the diff that weaken a check.

SESSION is a session's name or id, or the start of either. For one that has ended, give its whole id.
Without it, an agent gets its own session, and a person the repository's latest.`,
		Example: "  telltale report shop --open\n  telltale report --no-write --fail-on stale,contradicted,test_skipped",
		Args:    cobra.MatchAll(cobra.MaximumNArgs(1), o.validate),
		RunE:    func(cmd *cobra.Command, _ []string) error { return o.run(cmd) },
	}
	flags := cmd.Flags()
	flags.StringVar(&o.session, "session", "", "report on `SESSION`, as the argument does")
	flags.StringVar(&o.transcript, "transcript", "", "report on the session log in `FILE`")
	flags.StringVar(&o.format, "format", string(report.Text), "print as `FORMAT`: text, json, markdown or html")
	flags.StringVar(&o.base, "base", "",
		"look for findings since the merge base with `REF` (default: origin's main branch, else HEAD)")
	flags.StringSliceVar(&o.failOn, "fail-on", nil,
		"exit 10 on any verdict or finding code in the comma-separated `LIST`, and 2 if it cannot be checked")
	flags.BoolVar(&o.noWrite, "no-write", false, "do not save the report in the git folder")
	flags.BoolVar(&o.open, "open", false, "open the saved page in the browser")
	cmd.MarkFlagsMutuallyExclusive("session", "transcript")
	cmd.MarkFlagsMutuallyExclusive("no-write", "open")
	return cmd
}

func (o *reportOptions) validate(_ *cobra.Command, args []string) error {
	if len(args) == 1 {
		if args[0] == "" || o.session != "" || o.transcript != "" {
			return errors.New("give one session or one file")
		}
		o.session = args[0]
	}
	if !slices.Contains(report.Formats(), report.Format(o.format)) {
		return fmt.Errorf("there is no format %q; choose from %s", o.format, listed(report.Formats()))
	}
	for i, name := range o.failOn {
		name = strings.TrimSpace(name)
		o.failOn[i] = name
		isVerdict := slices.Contains(sessions.Verdicts(), sessions.Verdict(name))
		if !isVerdict && !slices.Contains(report.Codes(), report.Code(name)) {
			return fmt.Errorf("--fail-on does not know %q; choose from %s, %s",
				name, listed(sessions.Verdicts()), listed(report.Codes()))
		}
	}
	return nil
}

func listed[T ~string](names []T) string {
	words := make([]string, len(names))
	for i, name := range names {
		words[i] = string(name)
	}
	return strings.Join(words, ", ")
}

func (o *reportOptions) run(cmd *cobra.Command) error {
	ctx := cmd.Context()
	log, which, err := o.chooseLog(ctx)
	if far, ok := errors.AsType[elsewhere](err); ok {
		return o.runFar(cmd, far)
	}
	if err != nil {
		return err
	}
	r, began, err := readReport(ctx, log)
	if err != nil {
		return err
	}
	repo, inRepo := repoFor(began)
	if !inRepo {
		r.Unread = append(r.Unread,
			"The session is in no git repository, so there is no diff to search and the report is not saved.")
	} else if err := r.Compare(ctx, repo, o.base); err != nil {
		return exitf(exitUsage, "--base: %w; give a branch, tag or commit", err)
	}

	// The page comes first, since a reader that closes the pipe ends this program.
	var page string
	var pageErr error
	switch {
	case inRepo && !o.noWrite:
		page, pageErr = o.savePage(ctx, r, repo)
	case o.open:
		pageErr = exitf(exitNotFound, "there is no page to open outside a repository; use --format html > FILE")
	}
	printErr := o.print(cmd, r, which, page)
	return cmp.Or(printErr, pageErr, o.checkFailOn(r))
}

// elsewhere is the error of looking here for the log of another machine's session.
type elsewhere struct {
	id      sessions.ID
	dir     home.Dir
	monitor api.Relayer
}

func (elsewhere) Error() string { return "the session runs on another machine" }

// runFar has the report made where the session runs, and writes it here.
func (o *reportOptions) runFar(cmd *cobra.Command, far elsewhere) error {
	if o.base != "" {
		return exitf(exitUsage, "--base is for this machine's sessions; run the command on the session's own")
	}
	r, err := remote.Report(cmd.Context(), supported.Agents(), far.monitor, far.id)
	if err != nil {
		return fmt.Errorf("cannot fetch the report: %w", err)
	}
	var page string
	var pageErr error
	if !o.noWrite {
		page, pageErr = r.SaveInHome(far.dir)
	}
	if o.open && pageErr == nil {
		pageErr = focus.Open(cmd.Context(), page)
	}
	printErr := o.print(cmd, r, "from its machine", page)
	return cmp.Or(printErr, pageErr, o.checkFailOn(r))
}

// readReport makes the report of a log, with no findings yet. It also returns the folder where the session began.
func readReport(ctx context.Context, log string) (*report.Report, string, error) {
	all := supported.Agents()
	header, err := report.Identify(log, all.Formats()...)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, "", exitf(exitNotFound, "there is no file %q", log)
	}
	if err != nil {
		return nil, "", fmt.Errorf("cannot report on %q: %w", log, err)
	}
	// Little of a log is kept, so at its usual pace the collector would run for every megabyte read.
	// A diff is kept whole, so the usual pace returns for that.
	usualPace, usualLimit := debug.SetGCPercent(400), debug.SetMemoryLimit(48<<20)
	defer debug.SetGCPercent(usualPace)
	defer debug.SetMemoryLimit(usualLimit)

	shown, err := report.Load(ctx, header.Format, log)
	if err != nil {
		return nil, "", err
	}
	agent, _ := all.Find(header.ID.Agent()) // The format was its own.
	return report.New(header.ID, agent.Title, shown), header.Cwd, nil
}

func (o *reportOptions) savePage(ctx context.Context, r *report.Report, repo git.Repo) (string, error) {
	page, err := r.Save(repo)
	if err != nil {
		return "", fmt.Errorf("cannot save the report (--no-write only prints it): %w", err)
	}
	if o.open {
		return page, focus.Open(ctx, page)
	}
	return page, nil
}

func (o *reportOptions) print(cmd *cobra.Command, r *report.Report, which, page string) error {
	// These lines are for a person, and stay out of a document that a program may parse.
	remarks := cmd.ErrOrStderr()
	if o.format == string(report.Text) {
		remarks = cmd.OutOrStdout()
	}
	fmt.Fprintf(remarks, "Session %s (%s)\n\n", r.Session, which)
	err := r.Write(cmd.OutOrStdout(), report.Format(o.format))
	if page != "" {
		fmt.Fprintf(remarks, "\nReport: %s\n", strings.ReplaceAll(textutil.Printable(page), "\n", " "))
	}
	return err
}

func (o *reportOptions) checkFailOn(r *report.Report) error {
	if matched := r.Matches(o.failOn); matched != nil {
		return exitf(exitMatched, "the report has %s", listed(matched))
	}
	if undecided := r.Undecided(o.failOn); undecided != nil {
		return fmt.Errorf("cannot check for %s. %s", listed(undecided), strings.Join(r.Unread, " "))
	}
	return nil
}

// repoFor is the work tree that the session began in. It is the current one if that is gone,
// or if the current one is a linked work tree of the same repository.
func repoFor(began string) (git.Repo, bool) {
	here, inRepo := git.Find(".")
	there, found := git.Find(began)
	inLinkedTree := inRepo && here.CommonDir == there.CommonDir && here.GitDir != here.CommonDir
	if found && !inLinkedTree {
		return there, true
	}
	return here, inRepo
}

// chooseLog finds the log that is meant, and says how it was chosen.
// It never takes another session for one that was named.
func (o *reportOptions) chooseLog(ctx context.Context) (log, which string, err error) {
	if o.transcript != "" {
		return o.transcript, "from the file given", nil
	}
	dir, err := home.Find()
	if err != nil {
		return "", "", err
	}
	all := supported.Agents()
	settings, _ := dir.Settings(all.Keys()...) // A damaged file still gives the usual homes.
	if o.session != "" {
		log, err := logOfNamed(ctx, dir, settings, o.session)
		return log, "as named", err
	}
	if id, ok := all.Caller(settings); ok {
		found, ok := all.LogOf(settings, id)
		if !ok {
			return "", "", exitf(exitNotFound, "no log of the session %q was found; give its file with --transcript", id)
		}
		return found.Path, "the one that ran this command", nil
	}
	repo, ok := git.Find(".")
	if !ok {
		return "", "", exitf(exitNotFound,
			"this folder is not in a git repository; run it from one, or give a session or --transcript")
	}
	for found := range all.LatestIn(settings, repo.WorkTree) {
		return found.Path, "this repository's latest", nil
	}
	return "", "", exitf(exitNotFound,
		"no agent's session has run in this repository; give a session or --transcript for one elsewhere")
}

// logOfNamed finds a session's log by its whole id, or else as focus finds a live session.
func logOfNamed(ctx context.Context, dir home.Dir, settings home.Settings, name string) (string, error) {
	all := supported.Agents()
	ids := []sessions.ID{sessions.ID(name)}
	for _, agent := range all {
		ids = append(ids, sessions.NewID(agent.ID, name))
	}
	for _, id := range ids {
		if found, ok := all.LogOf(settings, id); ok && id.Machine() == "" {
			return found.Path, nil
		}
	}

	reader, err := monitor.Open(ctx, dir, all)
	if err != nil {
		return "", err
	}
	session, err := pickSession(reader.View().Board, name)
	if exit, ok := errors.AsType[exitError](err); ok && exit.code == exitNotFound {
		return "", fmt.Errorf("%w. For one that has ended, give its whole id, or its file with --transcript", err)
	}
	if err != nil {
		return "", err
	}
	if session.ID.Machine() != "" {
		return "", elsewhere{session.ID, dir, reader}
	}
	if agent, _ := all.Find(session.ID.Agent()); agent.Logs == nil {
		return "", exitf(exitNotFound, "the session %q has no report: Telltale does not read this program's log", session.ID)
	}
	place, err := reader.Locate(ctx, session.ID)
	if err != nil {
		return "", err
	}
	if place.Transcript == "" {
		return "", exitf(exitNotFound, "the session %q has no log yet", session.ID)
	}
	return place.Transcript, nil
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
