package main

import "github.com/spf13/cobra"

func hookCommand() *cobra.Command { return &cobra.Command{Use: "hook"} }

// runHook takes the arguments after "hook".
func runHook([]string) {}
