package main

import (
	"cmp"
	"fmt"
	"os"
	"slices"
	"strings"
	"text/tabwriter"

	"github.com/spf13/cobra"

	"telltale/agents"
	"telltale/cmd/internal/supported"
	"telltale/hooks/guard"
	"telltale/internal/home"
	"telltale/internal/login"
	"telltale/internal/textutil"
	"telltale/monitor/doctor"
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
		Long:              "Change one setting; it applies at once.\nSeparate a list's items with commas, and empty it with none.",
		Args:              cobra.ExactArgs(2),
		ValidArgsFunction: completeKeyAndValue,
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

func completeKeyAndValue(cmd *cobra.Command, args []string, typed string) ([]cobra.Completion, cobra.ShellCompDirective) {
	if len(args) != 1 {
		return completeKey(cmd, args, typed)
	}
	key, err := home.FindKey(args[0], supported.Agents().Keys()...)
	if err != nil {
		return nil, cobra.ShellCompDirectiveNoFileComp
	}
	var values []cobra.Completion
	switch usual := key.Get(home.Defaults()); {
	case key.Name == "guard_allow":
		values = completeRuleList(typed)
	case key.Name == "report_notice":
		values = []cobra.Completion{string(home.NoticeClaims), string(home.NoticeAlways), string(home.NoticeNever)}
	case usual == "true" || usual == "false":
		values = []cobra.Completion{"true", "false"}
	}
	return values, cobra.ShellCompDirectiveNoFileComp
}

// completeRuleList completes the last id in a list with commas.
func completeRuleList(typed string) (lists []cobra.Completion) {
	earlier := typed[:strings.LastIndex(typed, ",")+1]
	for _, rule := range guard.Rules() {
		if strings.HasPrefix(earlier+rule.ID, typed) && !slices.Contains(strings.Split(earlier, ","), rule.ID) {
			lists = append(lists, cobra.CompletionWithDesc(earlier+rule.ID, rule.Loses))
		}
	}
	return lists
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
		if settings.Private && value != key.Get(home.Defaults()) && namesFolders(key) {
			value = "(private)"
		}
		fmt.Fprintf(table, "%s\t%s\t%s\n", key.Name, cmp.Or(textutil.OneLine(value), "none"), key.Help)
	}
	return table.Flush()
}

// namesFolders reports whether a setting's value may have a path in it.
func namesFolders(key home.Key) bool {
	listsHomes := func(agent agents.Agent) bool { return agent.Homes.More.Name == key.Name }
	return key.Name == "alert_command" || slices.ContainsFunc(supported.Agents(), listsHomes)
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
	_, err = fmt.Println(textutil.Printable(key.Get(settings)))
	return err
}

func setSetting(name, value string) error {
	key, err := home.FindKey(name, supported.Agents().Keys()...)
	if err == nil {
		err = doctor.CheckSetting(key, value)
	}
	if err != nil {
		return exitError{exitUsage, err}
	}
	installer, err := newInstaller()
	if err != nil {
		return err
	}
	return installer.UpdateSettings(func(settings *home.Settings) error {
		if err := key.Set(settings, value); err != nil {
			return err
		}
		if name != "start_at_login" {
			return nil
		}
		// The setting stands regardless: the panel applies it again when it starts.
		if err := login.Set(settings.StartAtLogin); err != nil {
			printError(fmt.Errorf("warning: %w", err))
		}
		return nil
	})
}
