package model

import (
	"context"
	"fmt"
	"sync"
	"time"

	tea "github.com/charmbracelet/bubbletea"

	"knnrank/compute"
	"knnrank/views"
)

const (
	// patience is how long a computation for outdated settings goes on, after it
	// began and after the last key. So a held key shows results on the way, and
	// its release soon cancels what is left.
	patience = 100 * time.Millisecond
	// tickInterval paces progress and partial results. Nothing ticks when idle.
	tickInterval = 50 * time.Millisecond
	// mentionAfter keeps quick work from flashing a progress bar.
	mentionAfter = 200 * time.Millisecond
)

// scheduler gathers the commands of one Update.
type scheduler struct {
	ctx      context.Context
	cancel   context.CancelFunc
	pipeline *compute.Pipeline
	commands []tea.Cmd
	lastKey  time.Time
	ticking  bool
	// budget, if not 0, is how long one computation may take.
	budget time.Duration
	// active is read-locked by each command at work, for close to wait on.
	active sync.RWMutex
}

type tickMsg struct{}

func newScheduler(ctx context.Context, pipeline *compute.Pipeline) *scheduler {
	ctx, cancel := context.WithCancel(ctx)
	return &scheduler{ctx: ctx, cancel: cancel, pipeline: pipeline}
}

func (s *scheduler) issue(command tea.Cmd) { s.commands = append(s.commands, command) }

func (s *scheduler) flush() tea.Cmd {
	commands := s.commands
	s.commands = nil
	return tea.Batch(commands...)
}

func (s *scheduler) keepTicking() {
	if !s.ticking {
		s.ticking = true
		s.issue(tea.Tick(tickInterval, func(time.Time) tea.Msg { return tickMsg{} }))
	}
}

func (s *scheduler) budgeted() (context.Context, context.CancelFunc) {
	if s.budget == 0 {
		return context.WithCancel(s.ctx)
	}
	return context.WithTimeoutCause(s.ctx, s.budget, fmt.Errorf("that would take longer than the %v that a visitor gets", s.budget))
}

func (s *scheduler) close() {
	s.cancel()
	s.active.Lock()
	defer s.active.Unlock()
}

// job keeps one value in step with the key that it is wanted for. At most one
// computation runs at a time, and only that one may land, so a held key builds
// no backlog and an old result can never replace a newer one.
type job[K comparable, V any] struct {
	value V // the last good or partial one, whatever key it was for
	err   error

	wanted, finished K
	isFinished       bool
	running          *run[K]
}

type run[K comparable] struct {
	key     K
	request *compute.Request
	cancel  context.CancelFunc
	began   time.Time
}

// landing is the message of a finished computation.
type landing interface{ land() }

type outcome[K comparable, V any] struct {
	job   *job[K, V]
	run   *run[K]
	value V
	err   error
}

func (o outcome[K, V]) land() {
	j := o.job
	if j.running != o.run {
		return
	}
	j.stop()
	j.finished, j.isFinished, j.err = o.run.key, true, o.err
	if o.err == nil {
		j.value = o.value
	}
}

// want asks for the value for key. work runs as a command, so it must not touch the model.
func (j *job[K, V]) want(s *scheduler, key K, work func(*compute.Request) (V, error)) {
	j.wanted = key
	if j.isFinished && j.finished == key {
		j.stop()
		return
	}
	if r := j.running; r != nil && (r.key == key || time.Since(r.began) < patience || time.Since(s.lastKey) < patience) {
		return
	}
	j.stop()
	ctx, cancel := s.budgeted()
	r := &run[K]{key, s.pipeline.Request(ctx), cancel, time.Now()}
	j.running = r
	s.issue(func() tea.Msg {
		s.active.RLock()
		defer s.active.RUnlock()
		o := outcome[K, V]{job: j, run: r, err: ctx.Err()}
		if o.err == nil {
			o.value, o.err = compute.Guarded(func() (V, error) { return work(r.request) })
		}
		if o.err != nil && ctx.Err() != nil {
			o.err = context.Cause(ctx)
		}
		return o
	})
}

// current reports that the job has finished for the key it is wanted for.
func (j *job[K, V]) current() bool { return j.isFinished && j.finished == j.wanted }

// ready reports that the value is good, and current.
func (j *job[K, V]) ready() bool { return j.current() && j.err == nil }

// failure is the error for the wanted key, if it had one.
func (j *job[K, V]) failure() error {
	if j.current() {
		return j.err
	}
	return nil
}

func (j *job[K, V]) stop() {
	if j.running != nil {
		j.running.cancel()
		j.running = nil
	}
}

// forget stops the job and drops its value.
func (j *job[K, V]) forget() {
	j.stop()
	*j = job[K, V]{}
}

func (j *job[K, V]) busy() bool { return j.running != nil }

// poll shows a streaming computation's partial result.
func (j *job[K, V]) poll() {
	if j.running == nil {
		return
	}
	if partial, ok := j.running.request.Partial().(V); ok {
		j.value, j.isFinished = partial, false
	}
}

// progress is nil unless the job has run long enough to mention.
func (j *job[K, V]) progress() *views.Work {
	if j.running == nil || time.Since(j.running.began) < mentionAfter {
		return nil
	}
	stage, fraction := j.running.request.Status()
	return &views.Work{Stage: stage, Fraction: fraction}
}

// anyJob is a job of any key and value.
type anyJob interface {
	busy() bool
	failure() error
	forget()
	progress() *views.Work
}
