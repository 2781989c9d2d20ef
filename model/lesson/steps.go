package lesson

import (
	"slices"

	"knnrank/compute"
	"knnrank/compute/graph"
	"knnrank/views"
)

// Steps is the lesson "PageRank is a smoothed kNN score". A step's words fit a
// panel of 30 by 18 cells, and quote only what its first two panels compute.
func Steps() []Step { return slices.Concat(buildingTheGraph(), comparingTheScores(), limits()) }

func panels(list ...views.Panel) []views.Panel { return list }

func buildingTheGraph() []Step {
	return []Step{{
		Title: "Points",
		Text: "Here are {points} points, drawn at random around two centres. Which are the most typical?\n" +
			"We will answer twice: by counting near neighbours, and by PageRank. The answers nearly agree, and this lesson shows why.\n" +
			"[PgDn] goes on, [PgUp] back.",
		Try: "[N] doubles the points; [r] restores any step.", Key: "N",
		Panels: panels(views.MapPanel), Colouring: views.ByLabel, NoEdges: true,
	}, {
		Title: "The kernel",
		Text: "A kernel turns distance into similarity: 1 for points in the same place, fading to 0 far apart.\n" +
			"σ sets how fast it fades. At σ = {sigma}, the weakest edge between neighbours weighs {weakest}.",
		Try: "[s] lowers σ. The curve narrows and the long edges fade.", Key: "s",
		Panels: panels(views.MapPanel, views.KernelPanel), Colouring: views.ByComponent,
		Tune: func(s *compute.Settings) { s.Sigma = 0.278 },
	}, {
		Title: "Keep the top k",
		Text: "Most pairs are far apart and say little. So each point keeps only its k nearest, and the table of all pairs becomes a sparse graph.\n" +
			"With k = {k} there are {edges}, and the graph is in {pieces}.",
		Try: "[K] adds a neighbour, and the pieces join up.", Key: "K",
		Panels: panels(views.MapPanel), Colouring: views.ByComponent,
		Tune: func(s *compute.Settings) { s.K = 1 },
	}, {
		Title: "Symmetrising",
		Text: "Nearness is not always returned: a stray point lists the crowd, but the crowd has closer company.\n" +
			"The union keeps an edge if either end asks for it; the mutual graph only if both do. This is {symmetry}: {edges}, {pieces}.",
		Try: "[u] switches to mutual, and the strays drop off.", Key: "u",
		Panels: panels(views.MapPanel), Colouring: views.ByComponent,
		Tune: func(s *compute.Settings) { s.K = 3 },
	}, {
		Title: "Degree",
		Text: "Add up the weights that arrive at a point. That is its degree, the kNN score: high where many points count it as near.\n" +
			"Row {top row} leads, with {top degree} of all the weight. Degree looks one step away and no farther.",
		Try: "[↓] selects the leader and lights its edges.", Key: "<down>",
		Panels: panels(views.MapPanel, views.DegreeTable), Colouring: views.ByDegree,
	}}
}

func comparingTheScores() []Step {
	return []Step{{
		Title: "PageRank",
		Text: "Put a walker on every point. Each step, a walker follows an edge with chance α = {alpha}, favouring heavy ones, or else jumps anywhere.\n" +
			"PageRank is where the crowd settles. {walk}",
		Try: "[→] takes a step, and the crowd gathers. [space] plays on.", Key: "<right>",
		Screen: views.Converge, Panels: panels(views.SpreadPanel, views.ResidualsPanel),
	}, {
		Title: "Comparing them",
		Text: "Each dot is a point: degree across, PageRank up. They hug the line where the two are equal, with r = {r}, and share {top-10} of their top 10.\n" +
			"The dots lie a little flatter than the line, for the jumps pull every score toward the average.",
		Try: "[g] draws new points. Other dots, same line.", Key: "g",
		Screen: views.Compare, Panels: panels(views.VersusPanel, views.BothTables, views.OverlapPanel),
	}, {
		Title: "Degree is the limit",
		Text: "A walker who never jumps crosses each edge, either way, in proportion to its weight. So it is at a point in proportion to degree.\n" +
			"PageRank is thus degree, smoothed by jumps. At α = {alpha} they differ by {distance} in all.",
		Try: "hold [A], and the dots swing onto the line.", Key: "A",
		Screen: views.Compare, Panels: panels(views.VersusPanel, views.BoundsPanel, views.BothTables),
		Tune: func(s *compute.Settings) { s.Alpha = 0.3 },
	}, {
		Title: "Is it luck?",
		Text: "One data set proves nothing, so draw many and score each.\n" +
			"Over {trials} fresh sets, r averages {mean r}, and the rankings share {mean top-10} of their top 10. Unrelated rankings would share about {luck}.",
		Try: "[+] runs more trials. The spread fills in and the means hold.", Key: "+",
		Screen: views.Trials, Panels: panels(views.MeansPanel, views.SpreadsPanel, views.PearsonPanel),
	}}
}

func limits() []Step {
	return []Step{{
		Title: "Sinkhorn",
		Text: "PageRank scales each row to sum to 1. Sinkhorn goes on: rows, then columns, over and over, until all of them do.\n" +
			"Here it works on a random 6×6 matrix. {when}, the worst sum is {error} away from 1.",
		Try: "[→] takes a step, and the bars even out.", Key: "<right>",
		Screen: views.Converge, Panels: panels(views.MatrixPanel, views.NodesPanel, views.ResidualsPanel), Subject: compute.Random6,
	}, {
		Title: "The collapse",
		Text: "Balance our graph that way, and every point receives exactly 1. Degree is flat, and an even crowd of walkers stays even.\n" +
			"The best PageRank is now {top score}; balanced, all have {1/n}. Density has moved into the scaling factors.",
		Try: "[b] balances the graph, and all are tied.", Key: "b",
		Panels: panels(views.MapPanel, views.BothTables, views.AgreementPanel),
	}, {
		Title: "It breaks: islands",
		Text: "No walker crosses between pieces, so each piece keeps those it began with, however light its edges.\n" +
			"Even at α = {alpha}, each piece then has a line of its own. With k = {k} the graph is in {pieces}, and r is {r}.",
		Try: "[K] joins the pieces, and the lines become one.", Key: "K",
		Screen: views.Compare, Panels: panels(views.VersusPanel, views.MapPanel), Colouring: views.ByComponent,
		Tune: func(s *compute.Settings) { s.Dataset, s.Seed, s.K, s.Sigma, s.Alpha = "blobs", 3, 11, 0.3, 1 },
	}, {
		Title: "It breaks: one-way",
		Text: "The argument needed edges that run both ways. Leave the graph directed, and walkers pool in tight knots that list only each other.\n" +
			"Now r is {r}. PageRank is a smoothed kNN score only on a connected, undirected graph.",
		Try: "[u] symmetrises again, and the line returns.", Key: "u",
		Screen: views.Compare, Panels: panels(views.VersusPanel, views.BothTables, views.MapPanel),
		Tune: func(s *compute.Settings) { s.K, s.Symmetrize, s.Alpha = 6, graph.None, 0.99 },
	}}
}
