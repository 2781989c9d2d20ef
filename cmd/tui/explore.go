package main

import "github.com/spf13/cobra"

func (a *app) exploreCommand() *cobra.Command {
	return &cobra.Command{Use: "knnrank [FILE]", Args: cobra.MaximumNArgs(1)}
}
