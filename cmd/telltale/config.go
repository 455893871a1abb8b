package main

import (
	"cmp"
	"fmt"
	"os"
	"strings"
	"text/tabwriter"

	"github.com/spf13/cobra"

	"telltale/cmd/internal/supported"
	"telltale/hooks/guard"
	"telltale/internal/home"
	"telltale/internal/login"
	"telltale/internal/textutil"
)

func configCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:     "config",
		Short:   "List, read or change the settings",
		Example: "  telltale config\n  telltale config get guard\n  telltale config set private true",
		Args:    cobra.NoArgs,
		RunE:    func(*cobra.Command, []string) error { return listSettings() },
	}
	cmd.AddCommand(&cobra.Command{
		Use:               "get KEY",
		Short:             "Print one setting",
		Args:              cobra.ExactArgs(1),
		ValidArgsFunction: completeKey,
		RunE:              func(_ *cobra.Command, args []string) error { return getSetting(args[0]) },
	}, &cobra.Command{
		Use:               "set KEY VALUE",
		Short:             "Change one setting; it applies at once",
		Long:              "Change one setting; it applies at once. Separate a list's items with commas, and empty it with none.",
		Args:              cobra.ExactArgs(2),
		ValidArgsFunction: completeKey,
		RunE:              func(_ *cobra.Command, args []string) error { return setSetting(args[0], args[1]) },
	})
	return cmd
}

func completeKey(_ *cobra.Command, args []string, _ string) ([]cobra.Completion, cobra.ShellCompDirective) {
	var keys []cobra.Completion
	if len(args) == 0 {
		for _, key := range home.Keys(supported.Agents().Keys()...) {
			keys = append(keys, cobra.CompletionWithDesc(key.Name, key.Help))
		}
	}
	return keys, cobra.ShellCompDirectiveNoFileComp
}

func readSettings() (home.Settings, error) {
	dir, err := home.Find()
	if err != nil {
		return home.Settings{}, err
	}
	return dir.Settings(supported.Agents().Keys()...)
}

func listSettings() error {
	settings, err := readSettings()
	if err != nil {
		return err
	}
	table := tabwriter.NewWriter(os.Stdout, 0, 0, 2, ' ', 0)
	for _, key := range home.Keys(supported.Agents().Keys()...) {
		value := key.Get(settings)
		if settings.Private && value != "" && strings.HasSuffix(key.Name, "_homes") {
			value = "(private)"
		}
		fmt.Fprintf(table, "%s\t%s\t%s\n", key.Name, cmp.Or(textutil.OneLine(value), "none"), key.Help)
	}
	return table.Flush()
}

func getSetting(name string) error {
	key, err := home.FindKey(name, supported.Agents().Keys()...)
	if err != nil {
		return exitError{exitUsage, err}
	}
	settings, err := readSettings()
	if err != nil {
		return err
	}
	_, err = fmt.Println(key.Get(settings))
	return err
}

func setSetting(name, value string) error {
	key, err := home.FindKey(name, supported.Agents().Keys()...)
	if err == nil {
		var trial home.Settings
		err = cmp.Or(key.Set(&trial, value), guard.CheckIDs(trial.GuardAllow))
	}
	if err != nil {
		return exitError{exitUsage, err}
	}
	dir, err := home.Find()
	if err != nil {
		return err
	}
	return dir.UpdateSettings(func(settings *home.Settings) error {
		if err := key.Set(settings, value); err != nil || name != "start_at_login" {
			return err
		}
		// The setting stands regardless: the panel applies it again when it starts.
		if err := login.Set(settings.StartAtLogin); err != nil {
			fmt.Fprintln(os.Stderr, "telltale: warning:", err)
		}
		return nil
	})
}
