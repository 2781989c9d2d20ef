package main

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"sync/atomic"
	"time"

	"github.com/spf13/cobra"

	"knnrank/cmd/tui/internal/serve"
	"knnrank/cmd/tui/internal/session"
	"knnrank/compute"
	"knnrank/model"
	"knnrank/themes"
)

func (a *app) serveCommand() *cobra.Command {
	command := &cobra.Command{
		Use:   "serve [FILE]",
		Short: "Offer the explorer over SSH, to colleagues or a class",
		Long: "Offer the explorer over SSH. Visitors need nothing but an ssh client, and get nothing but the explorer.\n" +
			"They are admitted by --authorized-keys or else by a passcode, which is printed with the command to join.",
		Example: `  knnrank serve points.csv
  knnrank serve --listen :2222 --present --lesson
  knnrank serve vectors.npy --listen :2222 --authorized-keys team.pub`,
		Args: cobra.MaximumNArgs(1),
	}
	var config serve.Config
	flags := command.Flags()
	flags.StringVar(&config.Listen, "listen", "127.0.0.1:2222", "the `ADDR` to listen on; :2222 is every interface")
	flags.StringVar(&config.AuthorizedKeys, "authorized-keys", "", "admit only the public keys in `FILE`, and use no passcode")
	flags.BoolVar(&config.Present, "present", false, "drive from this terminal, with visitors following")
	flags.BoolVar(&config.Lesson, "lesson", false, "open the lesson")
	flags.IntVar(&config.MaxSessions, "max-sessions", 100, "admit at most `N` visitors at once")
	flags.DurationVar(&config.IdleTimeout, "idle-timeout", 30*time.Minute, "close a session after this `TIME` without a key, unless it follows")
	command.RunE = a.action(func(command *cobra.Command) error {
		switch {
		case config.MaxSessions < 1 || config.MaxSessions > 10_000 || config.IdleTimeout <= 0:
			return compute.Usagef("max-sessions must be from 1 to 10000, and idle-timeout above 0")
		case flags.Changed("authorized-keys") && config.AuthorizedKeys == "":
			return compute.Usagef("the name of the authorized-keys file is empty")
		}
		if _, err := session.OpenLocal(); err != nil && config.Present {
			return compute.Usagef("--present needs a terminal to present from")
		}
		return a.serve(command.Context(), config)
	})
	return command
}

func (a *app) serve(ctx context.Context, config serve.Config) error {
	folder, err := os.UserConfigDir()
	if err != nil {
		return fmt.Errorf("there is nowhere to keep the host key: %w", err)
	}
	a.pipeline = compute.New(compute.Config{Stdin: os.Stdin, Slots: serve.Slots(), OwnsProcess: true})
	held, err := a.warmUp(ctx)
	if err != nil {
		return err
	}
	defer runtime.KeepAlive(held)

	config.HostKey, config.Pipeline, config.Settings = filepath.Join(folder, "knnrank", "host_key"), a.pipeline, a.settings
	config.Look = func(visitor themes.Environment) themes.Look {
		look, _ := a.flags.look(visitor) // the same flags gave the host's own look
		return look
	}
	if config.Present {
		return a.present(ctx, config)
	}
	config.Log, config.Attendance = func(line string) { say(time.Now().Format(time.TimeOnly) + " " + line) }, func(int) {}
	server, err := announce(config)
	if err != nil {
		return err
	}
	return server.Serve(ctx)
}

// warmUp finds a bad file before anyone is invited. Holding what it returns
// keeps the data in the cache, so that no visitor ever causes the file to be read.
func (a *app) warmUp(ctx context.Context) (held []any, err error) {
	var notes []string
	err = a.compute(ctx, func(r *compute.Request) error {
		asRead := a.settings
		asRead.Standardize = false
		data, err := r.Load(asRead)
		if err != nil {
			return err
		}
		result, err := r.Run(a.settings)
		held = []any{data, result}
		notes = compute.Notes(data, a.settings)
		return err
	})
	sayNotes(notes...)
	return held, err
}

func announce(config serve.Config) (*serve.Server, error) {
	server, err := serve.Listen(config)
	if err != nil {
		return nil, err
	}
	for _, line := range slices.Concat(server.Invitation()) {
		fmt.Println(line)
	}
	return server, nil
}

// present runs the teacher's explorer, and the server for as long as that.
func (a *app) present(ctx context.Context, config serve.Config) error {
	var attendance atomic.Int64
	var teacher atomic.Pointer[session.Session]
	config.Log = func(string) {} // it would write over the teacher's screen
	config.Attendance = func(visitors int) {
		attendance.Store(int64(visitors))
		if s := teacher.Load(); s != nil {
			go s.Send(model.RefreshMsg{})
		}
	}
	server, err := announce(config)
	if err != nil {
		return err
	}
	serving, stop := context.WithCancel(ctx)
	served := make(chan error, 1)
	go func() { served <- server.Serve(serving) }()

	explorer := a.modelConfig()
	explorer.Class = &model.Class{Publish: server.Publish, Attendance: func() int { return int(attendance.Load()) }}
	explorer.Class.Join, explorer.Class.Notes = server.Invitation()
	if config.Lesson {
		explorer.LessonStep = 1
	}
	err = a.explore(ctx, explorer, teacher.Store)
	stop()
	if failed := <-served; err == nil {
		err = failed
	}
	return err
}
