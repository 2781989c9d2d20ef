package model

import (
	"cmp"
	"errors"
	"slices"

	"knnrank/compute"
	"knnrank/compute/dataset"
	"knnrank/compute/graph"
	"knnrank/compute/knn"
	"knnrank/compute/layout"
	"knnrank/compute/rank"
	"knnrank/views"
)

// jobs is everything that the explorer computes.
type jobs struct {
	input job[compute.Settings, *dataset.Data]

	result             job[resultKey, *views.Ranked]
	autoSigma          job[compute.Settings, float64]
	projection, layout job[compute.Settings, *layout.Map]
	mapPlot, versus    job[plotKey, *views.Plotted]
	series             job[seriesKey, *rank.Series]
	comparison         job[*rank.Ranking, *compute.Comparison]
	playback           job[playbackKey, *compute.Playback]
	sweep              job[compute.Settings, *compute.Sweep]
	trials             job[trialsKey, *compute.Trials]
	health             job[compute.Settings, *compute.Health]
	listers            job[listersKey, *views.Listers]
	matches            job[string, *compute.Matches]
	// wider is the search that a rising k is about to need. Nobody waits for it.
	wider job[compute.Settings, *compute.Neighbours]

	folder job[string, []entry]
	output job[*output, delivered]
}

type (
	resultKey struct {
		settings compute.Settings
		subset   *views.Subset
	}
	seriesKey struct {
		graph   *graph.Graph
		from    string
		subject compute.Subject
		glance  bool
	}
	playbackKey struct {
		result  *compute.Result
		subject compute.Subject
		step    int
	}
	trialsKey struct {
		settings compute.Settings
		count    int
	}
	listersKey struct {
		result *compute.Result
		point  int32
	}
)

// onData is the jobs whose values belong to one data set, the most important first.
func (j *jobs) onData() []anyJob {
	return []anyJob{
		&j.result, &j.playback, &j.sweep, &j.trials, &j.health, &j.comparison, &j.projection, &j.layout,
		&j.series, &j.mapPlot, &j.versus, &j.listers, &j.matches, &j.autoSigma,
	}
}

func (j *jobs) all() []anyJob { return append([]anyJob{&j.input, &j.output, &j.folder}, j.onData()...) }

// Busy reports that the frame is not final yet.
func (m *Model) Busy() bool { return slices.ContainsFunc(m.jobs.all(), anyJob.busy) }

func (m *Model) onTick() {
	m.work.ticking = false
	m.jobs.layout.poll()
	m.jobs.sweep.poll()
	m.jobs.trials.poll()
	m.advancePlayback()
}

// schedule brings the jobs into line with the scene.
func (m *Model) schedule() {
	m.follow()
	m.work.budget = 0
	if m.config.Guest != nil && !m.class.following {
		m.work.budget = m.config.Guest.Budget
	}
	if m.scheduleInput() {
		m.follow() // again, for the teacher's points may have just loaded
		m.fitSettings()
		m.dropOutdatedSubset()
		m.scheduleSigma()
		m.runLater()
		m.scheduleResult()
		on := m.arrangement()
		m.scheduleMap(on)
		m.scheduleStudies(on)
		m.scheduleVersusPlot(on)
		m.scheduleMapPlot(on)
		m.scheduleWiderSearch()
	}
	if m.dialog != nil && m.dialog.schedule != nil {
		m.dialog.schedule()
	}
	m.deliver()
	m.noteSoundSettings()
	if m.Busy() || m.scene.Playing {
		m.work.keepTicking()
	}
}

func (m *Model) scheduleSigma() {
	s, data := m.scene.Settings.ForMap(), m.data
	if m.hasDistances() {
		m.jobs.autoSigma.want(m.work, s, func(r *compute.Request) (float64, error) { return r.AutoSigma(data, s) })
	}
}

func (m *Model) scheduleResult() {
	j, key := &m.jobs.result, resultKey{m.scene.Settings, m.scene.Subset}
	earlier := j.value
	j.want(m.work, key, func(r *compute.Request) (*views.Ranked, error) { return ranked(r, key, earlier) })
	m.scored = m.scored || j.value != nil
	if err := j.failure(); !m.scored && key.settings == m.config.Settings && errors.As(err, new(compute.UsageError)) {
		m.fail(err)
	}
}

func ranked(r *compute.Request, key resultKey, earlier *views.Ranked) (tables *views.Ranked, err error) {
	tables = new(views.Ranked)
	if earlier != nil && earlier.Settings == key.settings {
		tables.Result = earlier.Result // only the subset differs, so the studies of this result still hold
	} else if tables.Result, err = r.Run(key.settings); err != nil {
		return nil, err
	}
	tables.DegreeTable, tables.PageRankTable = listing(tables.Result, tables.Degree, key.subset), listing(tables.Result, tables.PageRank, key.subset)
	tables.WeightCounts = tables.Graph.WeightHistogram(views.WeightBins)
	tables.Nearest, err = r.Nearest(tables.Result)
	return tables, err
}

func listing(result *compute.Result, ranking *rank.Ranking, subset *views.Subset) compute.Listing {
	if subset != nil {
		return compute.ListSome(ranking, func(point int32) bool { return subset.Include[point] })
	}
	return compute.ListOnce(ranking, result.Copies)
}

func shows(on views.Arrangement, panels ...views.Panel) bool {
	return slices.ContainsFunc(panels, func(panel views.Panel) bool { _, shown := on[panel]; return shown })
}

// scheduleMap lets the scores go before the layout. A layout that has begun goes
// on behind other screens, since several of them show it.
func (m *Model) scheduleMap(on views.Arrangement) {
	j, s := &m.jobs, m.scene.Settings.ForMap()
	if j.layout.wanted != s {
		j.layout.forget()
		j.wider.forget()
	}
	j.layout.wanted = s
	if shows(on, views.MapPanel, views.SpreadPanel) {
		j.projection.want(m.work, s, func(r *compute.Request) (*layout.Map, error) { return r.Projection(s) })
		if compute.LaysOutGraph(m.data, s) && j.result.current() {
			j.layout.want(m.work, s, func(r *compute.Request) (*layout.Map, error) { return r.Map(s) })
		}
	}
}

// scheduleWiderSearch starts on the next width once a rising k has reached the end of this one,
// and the frame is finished.
func (m *Model) scheduleWiderSearch() {
	j, r := &m.jobs, m.jobs.result.value
	if !m.raisedK || m.config.Guest != nil || !j.result.ready() || m.Busy() {
		return
	}
	if n := r.Data.Len(); n > instantSearch && r.K < r.MaxK && r.K == knn.Width(r.K, n) {
		next := r.Settings.ForSearch()
		next.K = r.K + 1
		j.wider.want(m.work, next, func(r *compute.Request) (*compute.Neighbours, error) { return r.Neighbours(next) })
	}
}

// instantSearch is a number of points whose search is too quick to be worth starting early.
const instantSearch = 5000

// jobFailure is the first error among the results on the screen.
func (m *Model) jobFailure() (err error) {
	for _, job := range m.jobs.onData() {
		err = cmp.Or(err, job.failure())
	}
	return err
}
