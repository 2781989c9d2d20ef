"""Times knnrank beside its Python peers, and prints the tables of docs/performance.md.

    python docs/tools/compare.py BINARY DATA_FOLDER [search] [shapes] [tiers] [pagerank] [retune] [load] [layout]

DATA_FOLDER is what datasets.py wrote. It needs numpy, scipy, scikit-learn, pandas, pyarrow,
pynndescent, faiss and igraph, and umap-learn for the layout. A time is the best of up to three runs.
"""

import json
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np
from scipy import sparse
from scipy.spatial import cKDTree, distance

binary, data = sys.argv[1], Path(sys.argv[2])
scratch_folder = tempfile.TemporaryDirectory()
scratch = Path(scratch_folder.name)


def fastest(work):
    """The least time of three runs, or of fewer once they have taken five seconds, and the result."""
    times = []
    while len(times) < 3 and sum(times) < 5:
        began = time.perf_counter()
        result = work()
        times.append(time.perf_counter() - began)
    return min(times), result


def knnrank(*words, cpu=""):
    return subprocess.run([binary, *map(str, words)], capture_output=True, check=True, env={**os.environ, "KNNRANK_CPU": cpu})


def stage_seconds(stage, *words):
    return min(json.loads(knnrank(*words, "--timings").stderr.splitlines()[-1])[stage] for _ in range(3))


def line(*cells):
    print("|", " | ".join(f"{c:,.0f}" if isinstance(c, float) and c >= 100 else f"{c:.3g}" if isinstance(c, float) else str(c) for c in cells), "|", flush=True)


def heading(*cells):
    print()
    line(*cells)
    print("|---" * len(cells) + "|")


def times(ratio):
    return f"{ratio:.1f}×"


def recall(points, metric, lists):
    """On 200 seeded rows, against SciPy's distances in float64."""
    rows = np.random.default_rng(5).choice(len(points), 200, replace=False)
    metric = {"manhattan": "cityblock"}.get(metric, metric)
    apart = np.hstack([distance.cdist(points[rows], part, metric) for part in np.array_split(points, 50)])
    apart[range(len(rows)), rows] = np.inf
    k = lists.shape[1]
    reach = np.partition(apart, k - 1)[:, [k - 1]]
    return f"{(np.take_along_axis(apart, lists[rows], 1) <= reach * (1 + 1e-9) + 1e-15).mean():.3f}"


def by_descent(points, metric, k):
    import pynndescent

    return pynndescent.NNDescent(points, metric, n_neighbors=k + 1, n_jobs=-1).neighbor_graph[0]


def by_faiss(points, metric, k):
    import faiss

    if metric == "cosine":
        points = points / np.linalg.norm(points, axis=1)[:, None]
    return faiss.knn(points, points, k + 1, faiss.METRIC_L1 if metric == "manhattan" else faiss.METRIC_L2)[1]


def by_tree(points, metric, k):
    return cKDTree(points).query(points, k + 1, p=1 if metric == "manhattan" else 2, workers=-1)[1]


PEERS = {"PyNNDescent": by_descent, "faiss": by_faiss, "cKDTree": by_tree}
RACE = ("Points", "knnrank, s", "Recall", "Peer", "Peer, s", "Peer's recall", "Ratio")


def race(title, file, peers, metric="euclidean", k=15, method="auto"):
    """knnrank's whole process against the fastest peer's read and search, with its compiler warm."""
    points, out = np.load(file), scratch / "graph.npz"
    results = {}
    for name in peers:
        PEERS[name](points[:5000], metric, k)
        results[name] = fastest(lambda: PEERS[name](np.load(file), metric, k))
    name, (theirs, lists) = min(results.items(), key=lambda result: result[1][0])
    ours, _ = fastest(lambda: knnrank("graph", file, "-k", k, "--metric", metric, "--method", method, "-o", out))
    found = sparse.load_npz(out).indices.reshape(-1, k)
    line(title, ours, recall(points, metric, found), name, theirs, recall(points, metric, lists[:, 1:]), times(theirs / ours))


def search():
    heading(*RACE)
    race("Fashion-MNIST, 70,000×784", data / "fashion.npy", ["PyNNDescent"])
    race("GloVe, 341,479×100, cosine", data / "glove.npy", ["PyNNDescent"], "cosine")
    race("Fashion-MNIST, exact", data / "fashion.npy", ["faiss"], method="exact")
    race("GloVe, 100,000×100, cosine, exact", data / "glove100k.npy", ["faiss"], "cosine", method="exact")
    race("Two clusters, 1,000,000×2, exact", data / "blobs1m.npy", ["cKDTree"], method="exact")


def curved(n, dims):
    """Twenty clusters in at most 16 dimensions, bent into more and lightly blurred."""
    random, inner = np.random.default_rng(dims), min(dims, 16)
    seeds = random.normal(size=(n, inner)) + 2 * random.normal(size=(20, inner))[random.integers(20, size=n)]
    points = np.tanh(seeds @ random.normal(size=(inner, dims)) / (3 * inner**0.5)) + random.normal(0, 0.01, (n, dims))
    np.save(file := scratch / "points.npy", points.astype("f4"))
    return file


def shapes():
    heading(*RACE)
    race("500,000×3", curved(500_000, 3), ["cKDTree"])
    race("100,000×10", curved(100_000, 10), ["cKDTree", "PyNNDescent"])
    race("100,000×50", curved(100_000, 50), ["PyNNDescent"])
    race("100,000×50, k = 5", curved(100_000, 50), ["PyNNDescent"], k=5)
    race("50,000×50, k = 100", curved(50_000, 50), ["faiss", "PyNNDescent"], k=100)
    race("100,000×50, Manhattan", curved(100_000, 50), ["PyNNDescent"], "manhattan")
    race("30,000×1,536, cosine", curved(30_000, 1536), ["PyNNDescent"], "cosine")


def tiers():
    cpus = ("avx512", "avx2", "portable")
    heading("Seconds", *cpus)
    for title, file, *flags in (
        ("Fashion-MNIST", "fashion.npy"),
        ("GloVe, 100,000×100, cosine", "glove100k.npy", "--metric", "cosine"),
        ("1,000,000×2", "blobs1m.npy"),
    ):
        line(title, *(fastest(lambda: knnrank("graph", data / file, *flags, "-o", scratch / "graph.npz", cpu=cpu))[0] for cpu in cpus))


def fashion_graph(*flags):
    knnrank("graph", data / "fashion.npy", *flags, "-o", scratch / "graph.npz")
    return sparse.load_npz(scratch / "graph.npz")


def scipy_pagerank(weights, alpha):
    """Power iteration on a symmetric graph, until the error is certainly under 1e-9."""
    n = weights.shape[0]
    weights, share = sparse.csr_array(weights), alpha / np.ravel(weights.sum(0))
    scores, change = np.full(n, 1 / n), 1
    while change * alpha > 1e-9 * (1 - alpha):
        following = weights @ (scores * share) + (1 - alpha) / n
        scores, change = following, np.abs(following - scores).sum()
    return scores


def pagerank():
    import igraph

    heading("α", "knnrank, s", "SciPy, s", "igraph, s", "Ratio to the faster")
    weights = fashion_graph("--kernel", "gaussian")
    pairs = sparse.triu(weights, format="coo")
    network, strengths = igraph.Graph(n=weights.shape[0], edges=np.column_stack(pairs.coords)), list(pairs.data)
    for alpha in (0.85, 0.99):
        ours = stage_seconds("pagerank", "rank", data / "fashion.npy", "--alpha", alpha)
        theirs = fastest(lambda: scipy_pagerank(weights, alpha))[0], fastest(lambda: network.pagerank(damping=alpha, weights=strengths))[0]
        line(alpha, ours, *theirs, times(min(theirs) / ours))


def retune():
    """What a change of k, σ or α costs in SciPy, to set beside the model's BenchmarkKey."""
    squared = fashion_graph()

    def rescore():
        weights = squared.copy()
        weights.data = np.exp(weights.data / (-2 * 2926**2))
        return scipy_pagerank(weights.maximum(weights.T), 0.85)

    heading("Fashion-MNIST, neighbours ready", "ms")
    line("SciPy: weights and PageRank", 1e3 * fastest(rescore)[0])


def load():
    import pandas
    import pyarrow.parquet

    heading("File", "knnrank, ms", "Peer", "Peer, ms", "Ratio")
    peers = {".csv": ("pandas", pandas.read_csv), ".parquet": ("pyarrow", pyarrow.parquet.read_table), ".npy": ("NumPy", np.load)}
    peers |= {".jsonl": ("pandas", lambda file: pandas.read_json(file, lines=True)), ".xlsx": ("pandas", pandas.read_excel)}
    for rows, columns, endings in ((2000, 64, peers), (300_000, 20, (".npy", ".csv", ".parquet", ".jsonl"))):
        table = pandas.DataFrame(np.random.default_rng(1).normal(size=(rows, columns))).add_prefix("x")
        for ending in endings:
            file = scratch / f"table{ending}"
            {
                ".csv": table.to_csv, ".parquet": table.to_parquet, ".xlsx": table.to_excel,
                ".npy": lambda file: np.save(file, np.ascontiguousarray(table)),
                ".jsonl": lambda file: table.to_json(file, orient="records", lines=True),
            }[ending](file)
            time_load(f"{ending}, {rows:,}×{columns}", file, *peers[ending])
    pandas.DataFrame({"vector": list(np.load(data / "glove100k.npy"))}).to_parquet(scratch / "vectors.parquet")
    time_load(".parquet, a list column of 100,000×100", scratch / "vectors.parquet", *peers[".parquet"])
    time_load(".npy, Fashion-MNIST", data / "fashion.npy", *peers[".npy"])


def time_load(title, file, peer, read):
    # One trial on a small subsample is the cheapest command that reads the whole file.
    ours, theirs = stage_seconds("load", "trials", file, "--trials", 1, "--points", 20), fastest(lambda: read(file))[0]
    line(title, 1e3 * ours, peer, 1e3 * theirs, times(theirs / ours))


def layout():
    import umap
    from sklearn.datasets import load_digits

    def label_share(places, labels):
        return f"{(labels[cKDTree(places).query(places, 11)[1][:, 1:]] == labels[:, None]).mean():.3f}"

    heading("Points", "knnrank, s", "Label share", "umap-learn, s", "Its label share")
    digits, fashion = load_digits(), np.load(data / "fashion.npy")
    np.save(scratch / "digits.npy", digits.data)
    umap.UMAP().fit_transform(fashion[:5000])
    for title, file, labels in (("Digits", scratch / "digits.npy", digits.target), ("Fashion-MNIST", data / "fashion.npy", np.load(data / "fashion-labels.npy"))):
        ours, done = fastest(lambda: knnrank("rank", file, "--layout", "graph", "--format", "json"))
        theirs, places = fastest(lambda: umap.UMAP().fit_transform(np.load(file)))
        answer = json.loads(done.stdout)
        line(title, ours, label_share(np.column_stack([answer["x"], answer["y"]]), labels), theirs, label_share(places, labels))


SUITES = {suite.__name__: suite for suite in (search, shapes, tiers, pagerank, retune, load, layout)}
for chosen in sys.argv[3:] or SUITES:
    SUITES[chosen]()
