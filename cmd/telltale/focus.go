package main

import "github.com/spf13/cobra"

func focusCommand() *cobra.Command { return &cobra.Command{Use: "focus"} }
