package model

import (
	"knnrank/compute"
	"knnrank/compute/rank"
	"knnrank/views"
)

// study runs a job while a panel of it is on the screen, and only on a current
// result: under a held key the scores get the processor first.
func study[K comparable, V any](m *Model, j *job[K, V], shown bool, key func(*compute.Result) K, work func(*compute.Request, *compute.Result, K) (V, error)) {
	switch {
	case !shown:
		j.forget()
	case m.jobs.result.ready():
		result := m.jobs.result.value.Result
		wanted := key(result)
		j.want(m.work, wanted, func(r *compute.Request) (V, error) { return work(r, result, wanted) })
	}
}

func (m *Model) scheduleStudies(on views.Arrangement) {
	j, scene, earlier := &m.jobs, m.scene, m.jobs.playback.value
	settings := func(result *compute.Result) compute.Settings { return result.Settings }

	curves := seriesKey{glance: shows(on, views.ConvergencePanel)}
	if !curves.glance {
		curves.subject = scene.Subject
	}
	if j.series.wanted.subject != curves.subject {
		j.series.forget()
	}
	study(m, &j.series, shows(on, views.ConvergencePanel, views.ResidualsPanel),
		func(result *compute.Result) seriesKey {
			return seriesKey{result.Graph, result.Settings.From, curves.subject, curves.glance}
		},
		func(r *compute.Request, result *compute.Result, key seriesKey) (*rank.Series, error) {
			return r.Series(result, key.subject, key.glance)
		})
	study(m, &j.comparison, shows(on, views.VersusPanel, views.BoundsPanel, views.OverlapPanel),
		func(result *compute.Result) *rank.Ranking { return result.PageRank },
		func(r *compute.Request, result *compute.Result, _ *rank.Ranking) (*compute.Comparison, error) {
			return r.Compare(result)
		})
	study(m, &j.playback, shows(on, views.MatrixPanel, views.SpreadPanel, views.NodesPanel),
		func(result *compute.Result) playbackKey { return playbackKey{result, scene.Subject, scene.Step} },
		func(r *compute.Request, result *compute.Result, key playbackKey) (*compute.Playback, error) {
			return r.Playback(result, key.subject, key.step, earlier)
		})
	study(m, &j.sweep, shows(on, views.GridPanel), settings,
		func(r *compute.Request, result *compute.Result, _ compute.Settings) (*compute.Sweep, error) {
			return r.Sweep(result)
		})
	study(m, &j.health, shows(on, views.FindingsList), settings,
		func(r *compute.Request, result *compute.Result, _ compute.Settings) (*compute.Health, error) {
			return r.Health(result)
		})
	study(m, &j.listers, shows(on, views.ListersList),
		func(result *compute.Result) listersKey { return listersKey{result, scene.Selected} },
		func(_ *compute.Request, result *compute.Result, key listersKey) (*views.Listers, error) {
			return &views.Listers{Point: key.point, Points: result.Listers(key.point)}, nil
		})

	// Trials need only the data, so they do not wait for a search.
	if key := (trialsKey{scene.Settings, scene.TrialCount}); shows(on, views.MeansPanel) {
		j.trials.want(m.work, key, func(r *compute.Request) (*compute.Trials, error) { return r.Trials(key.settings, key.count) })
	} else {
		j.trials.forget()
	}
}
