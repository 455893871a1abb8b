package main

import "github.com/spf13/cobra"

func claimsCommand() *cobra.Command { return &cobra.Command{Use: "claims"} }
