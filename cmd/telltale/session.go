package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"telltale/cmd/internal/supported"
	"telltale/internal/home"
	"telltale/monitor"
	"telltale/sessions"
)

// sessionVerb is one subcommand of `telltale session`.
type sessionVerb struct {
	verb  sessions.Verb
	short string
}

func sessionCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "session",
		Short: "Mark a session seen, or mute, hide or rename it",
		Long: `Do what the panel's context menu does.

SESSION is a session's id or name, or the start of either if only one session has it.`,
		Example: "  telltale session seen --all\n  telltale session mute shop\n  telltale session rename shop checkout-bug",
		Args:    cobra.NoArgs,
		RunE:    func(cmd *cobra.Command, _ []string) error { return cmd.Help() },
	}
	for _, v := range []sessionVerb{
		{sessions.MarkSeen, "Clear a session's ending, as a click does"},
		{sessions.MarkUnseen, "Light a session's last ending again"},
		{sessions.Mute, "Raise no alerts for a session"},
		{sessions.Unmute, "Raise alerts for a session again"},
		{sessions.Hide, "Take a session off the board until it next changes"},
		{sessions.Unhide, "Bring a hidden session back"},
	} {
		cmd.AddCommand(v.command())
	}
	cmd.AddCommand(renameCommand())
	return cmd
}

func (v sessionVerb) command() *cobra.Command {
	var all bool
	cmd := &cobra.Command{
		Use:               string(v.verb) + " SESSION|--all",
		Short:             v.short,
		ValidArgsFunction: completeSession,
		Args: func(_ *cobra.Command, args []string) error {
			if !isOneSessionOr(all, args) {
				return errors.New("give one session's id or name, or --all")
			}
			return nil
		},
		RunE: func(cmd *cobra.Command, args []string) error {
			return actOn(cmd.Context(), args, sessions.Action{Verb: v.verb})
		},
	}
	cmd.Flags().BoolVar(&all, "all", false, "do it to every session")
	return cmd
}

func renameCommand() *cobra.Command {
	return &cobra.Command{
		Use:               "rename SESSION [NAME]",
		Short:             "Give a session a name, or with none its usual one",
		ValidArgsFunction: completeSession,
		Args: func(_ *cobra.Command, args []string) error {
			if len(args) == 0 || len(args) > 2 || args[0] == "" {
				return errors.New("give one session's id or name, and then its new name, in quotes if it has spaces")
			}
			return nil
		},
		RunE: func(cmd *cobra.Command, args []string) error {
			return actOn(cmd.Context(), args[:1], sessions.Action{Verb: sessions.Rename, Name: strings.Join(args[1:], "")})
		},
	}
}

// isOneSessionOr reports whether there is either one session among the arguments or a flag in its place.
func isOneSessionOr(flag bool, args []string) bool {
	if flag {
		return len(args) == 0
	}
	return len(args) == 1 && args[0] != ""
}

// actOn applies an action to the session that is named, or with no name to all.
func actOn(ctx context.Context, name []string, action sessions.Action) error {
	reader, err := openBoard(ctx)
	if err != nil {
		return err
	}
	board := reader.View().Board
	chosen := slices.Concat(board.Sessions, board.Hidden)
	if action.Verb == sessions.MarkSeen {
		chosen = board.Sessions // Nobody has seen what is hidden.
	}
	if action.Verb != sessions.Hide && action.Verb != sessions.Unhide {
		chosen = slices.DeleteFunc(slices.Clone(chosen), func(s sessions.Session) bool { return s.OutOfReach })
	}
	if len(name) > 0 {
		session, err := pickSession(board, name[0])
		if err != nil {
			return err
		}
		chosen = []sessions.Session{session}
	}
	for _, session := range chosen {
		action.ID = session.ID
		err := reader.Act(ctx, action)
		leftMeanwhile := len(name) == 0 && errors.Is(err, sessions.ErrNoSession)
		if err != nil && !leftMeanwhile {
			return err
		}
	}
	return nil
}

func openBoard(ctx context.Context) (*monitor.Reader, error) {
	dir, err := home.Find()
	if err != nil {
		return nil, err
	}
	return monitor.Open(ctx, dir, supported.Agents())
}

// pickSession finds a session, hidden or not, by its id or name or the start of either.
func pickSession(board sessions.Snapshot, name string) (sessions.Session, error) {
	matches := sessionsCalled(board, name, strings.EqualFold)
	if len(matches) == 0 {
		matches = sessionsCalled(board, strings.ToLower(name), strings.HasPrefix)
	}
	// A name that meant a session here goes on meaning it, whatever another machine has.
	here := slices.DeleteFunc(slices.Clone(matches), func(s sessions.Session) bool { return s.ID.Machine() != "" })
	if len(here) == 1 {
		matches = here
	}
	switch len(matches) {
	case 0:
		return sessions.Session{}, exitf(exitNotFound, "no session has that id or name; 'telltale status' lists them")
	case 1:
		return matches[0], nil
	}
	var list strings.Builder
	for _, session := range matches {
		fmt.Fprintf(&list, "\n  %s  %s", session.ID, board.Title(session))
	}
	return sessions.Session{}, exitf(exitUsage, "%d sessions match; give more of the id or name:%s", len(matches), &list)
}

func sessionsCalled(board sessions.Snapshot, query string, matches func(name, query string) bool) []sessions.Session {
	return slices.DeleteFunc(slices.Concat(board.Sessions, board.Hidden), func(s sessions.Session) bool {
		names := []string{string(s.ID), s.ID.Native(), board.Title(s)}
		if s.Machine != "" {
			names = append(names, s.Machine+"/"+s.Name)
		}
		return !slices.ContainsFunc(names, func(name string) bool { return matches(strings.ToLower(name), query) })
	})
}

// completeSession offers the sessions' names for a first argument, or their ids where they have none.
func completeSession(cmd *cobra.Command, args []string, _ string) ([]cobra.Completion, cobra.ShellCompDirective) {
	var names []cobra.Completion
	if reader, err := openBoard(cmd.Context()); err == nil && len(args) == 0 {
		board := reader.View().Board
		for _, session := range slices.Concat(board.Sessions, board.Hidden) {
			name := cmp.Or(session.Name, string(session.ID))
			if session.Machine != "" {
				name = session.Machine + "/" + name
			}
			names = append(names, cobra.CompletionWithDesc(name, session.RowTitle+", "+session.Lamp().Word()))
		}
	}
	return names, cobra.ShellCompDirectiveNoFileComp
}
