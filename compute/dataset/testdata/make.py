"""Writes the sample files as NumPy, pandas, pyarrow and SciPy save them: python make.py

Everything in points/ holds the same 12 x 3 values, and everything in graphs/ the same arcs.
"""

import datetime
import decimal
import json
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
import scipy.io
import scipy.sparse as sp

HERE = Path(__file__).parent


def at(name):
    (HERE / name).parent.mkdir(exist_ok=True)
    return str(HERE / name)


# Sixteenths are exact in float16 and in ten decimals.
x = ((np.arange(36) * 37 % 101 - 50) * 2 + 1).reshape(12, 3) / 16
ids = [2**62 + i for i in range(12)]
names = [f"item {i}" for i in range(12)]
labels = [i % 3 for i in range(12)]
bare = pd.DataFrame(x)
frame = pd.DataFrame(x, columns=list("abc")).assign(id=ids, name=names, label=labels)
listed = frame[["id", "name", "label"]].assign(n_tokens=range(100, 112), embedding=x.tolist())
shuffled = frame.set_axis([7, 3, 9, 20, 1, 0, 5, 8, 30, 2, 4, 6])

for name, dtype in {"f8": "<f8", "f4": "<f4", "f2": "<f2", "big-endian": ">f4"}.items():
    np.save(at(f"points/{name}.npy"), x.astype(dtype))
np.save(at("points/fortran.npy"), np.asfortranarray(x))
np.save(at("points/three-axes.npy"), x.reshape(12, 3, 1))
np.savez(at("points/one.npz"), x)
np.savez_compressed(at("points/full-arrays.npz"), X=x, y=labels, names=names, id=ids, version=2)
np.savetxt(at("points/savetxt.txt"), x)
np.savetxt(at("points/savetxt-header.csv"), x, delimiter=",", header="a,b,c")
scipy.io.mmwrite(at("points/dense.mtx"), x)
bare.to_csv(at("points/numbered.csv"))
bare.to_csv(at("points/numbered-no-index.csv"), index=False)
bare.to_csv(at("points/no-header.csv"), header=False)
bare.to_excel(at("points/numbered.xlsx"))
bare.to_parquet(at("points/numbered.parquet"))
bare.to_json(at("points/numbered.json"))
bare.to_json(at("points/values.json"), orient="values")
bare.set_axis(pd.MultiIndex.from_product([range(3), range(4)])).to_csv(at("points/two-indexes.csv"))
pd.read_csv(at("points/numbered.csv")).to_csv(at("points/saved-twice.csv"))
frame.to_csv(at("points/full.csv.gz"), compression={"method": "gzip", "mtime": 0})
frame.to_csv(at("points/full.tsv"), sep="\t")
frame.to_csv(at("points/full-german.csv"), sep=";", decimal=",", encoding="utf-16")
frame.assign(id=frame.id.astype(str), day=datetime.date(2024, 3, 1)).to_excel(at("points/full.xlsx"), startrow=2, startcol=1)
frame.to_json(at("points/full.jsonl"), orient="records", lines=True)
for orient in ["columns", "index", "records", "split", "table"]:
    shuffled.to_json(at(f"points/full-{orient}.json"), orient=orient)
Path(at("points/full-lists.json")).write_text(json.dumps(frame.to_dict("list"), indent=1))
Path(at("points/by-name.json")).write_text(json.dumps(dict(zip(names, x.tolist()))))
shuffled.to_parquet(at("points/full-index.parquet"))
shuffled.rename_axis("sample").assign(day=pd.Timestamp("2024-03-01"), seen=True).to_parquet(
    at("points/full-named-index.parquet"), row_group_size=5, compression="zstd", data_page_version="2.0")
listed.to_csv(at("points/full-list.csv"))
listed.assign(embedding=list(x)).to_csv(at("points/full-array.csv"))
listed.assign(embedding=[list(row) for row in x]).to_csv(at("points/full-scalars.csv"))
listed.to_json(at("points/full-list.jsonl"), orient="records", lines=True)
listed.assign(tokens=[list(range(i)) for i in range(12)]).to_parquet(at("points/full-list.parquet"))
half = pa.FixedSizeListArray.from_arrays(x.astype("f2").ravel(), 3)
pq.write_table(pa.table({"v": half}), at("points/half.parquet"), data_page_size=16, write_batch_size=4, use_dictionary=False)
exact = {name: [decimal.Decimal(value) for value in column] for name, column in zip("abc", x.T)}
pq.write_table(pa.table(exact), at("points/decimal.parquet"))
deltas = {"id": "DELTA_BINARY_PACKED", "label": "DELTA_BINARY_PACKED", "name": "DELTA_BYTE_ARRAY", "note": "DELTA_LENGTH_BYTE_ARRAY",
          "a": "BYTE_STREAM_SPLIT", "seen": "RLE"}
noted = pa.Table.from_pandas(frame.assign(note=[None, "odd"] * 6, seen=True)).replace_schema_metadata()
plain = dict(store_schema=False, write_statistics=False)
pq.write_table(noted, at("points/full-deltas.parquet"), compression="none", use_dictionary=False, column_encoding=deltas, **plain)
for codec in ["none", "gzip", "brotli", "lz4", "zstd"]:
    pq.write_table(pa.table({"v": x.tolist()}), at(f"points/packed-{codec}.parquet"), compression=codec, write_page_checksum=codec == "gzip", **plain)

for dtype in ["?", "i1", "u1", ">i2", "u2", "i4", "u4", "i8", ">u8"]:
    np.save(at(f"whole/{np.dtype(dtype).name}.npy"), np.array([[0, 1], [1, 1], [1, 0]], dtype))
np.save(at("other/labels.npy"), labels)
np.save(at("other/names.npy"), names)
np.save(at("other/objects.npy"), np.array(names, object))
np.savez(at("other/two.npz"), train=x, test=x[:5])
holes = x.tolist()
holes[2], holes[5], holes[7][1] = None, [], None
pq.write_table(pa.table({"v": holes}), at("other/null-lists.parquet"))
frame.drop(columns=["id", "name", "label"]).drop(index=[2, 5, 7]).reindex(range(12)).to_excel(at("other/empty-rows.xlsx"), index=False)
frame.assign(b=frame.b.where(~frame.index.isin([2, 5, 7]))).to_parquet(at("other/nulls.parquet"))
pq.write_table(pa.table({"v": x.tolist() + [[1.0, 2.0]]}), at("other/short-list.parquet"))

# Indexes and codes among the features.
strays = pd.DataFrame(x, columns=list("abc"))
strays.insert(1, "Unnamed: 1", shuffled.index)
strays.insert(3, "index_y", range(12))
strays["district"] = [f"{9000 * i + 7:05}" for i in range(12)]
strays.to_parquet(at("points/strays.parquet"))
strays.to_json(at("points/strays.jsonl"), orient="records", lines=True)
strays.rename(columns={"Unnamed: 1": ""}).to_csv(at("points/strays.csv"), index=False)
with pd.ExcelWriter(at("points/strays.xlsx")) as book:
    strays.astype({"district": int}).to_excel(book, index=False)
    for cell in book.sheets["Sheet1"]["F"]:
        cell.number_format = "00000"

# Column j holds what leaves point j. The arc from 3 to 2 is a stored zero.
source, target, value = [0, 0, 1, 1, 2, 3], [1, 2, 2, 0, 2, 2], [2, 0.5, 3, 3, 1.5, 0]
graph = sp.coo_array((value, (target, source)), shape=(4, 4))
for form in ["coo", "csr", "csc"]:
    sp.save_npz(at(f"graphs/{form}.npz"), graph.asformat(form))
scipy.io.mmwrite(at("graphs/general.mtx"), graph)
edges = pd.DataFrame({"source": source, "target": target, "value": value})
edges.to_csv(at("graphs/edges.csv"))
edges.to_parquet(at("graphs/edges.parquet"))
edges.to_json(at("graphs/edges.jsonl"), orient="records", lines=True)
np.savetxt(at("graphs/edges.txt"), edges)

random = np.random.RandomState(7)
draw = lambda: np.vstack([random.normal(centre, 0.45, (35, 2)) for centre in ((-1.2, 0), (1.2, 0.2))])
np.save(at("other/notebook.npy"), draw())
np.save(at("other/notebook-trial-100.npy"), [draw() for _ in range(100)][-1])
np.save(at("other/notebook-matrix.npy"), random.rand(6, 6))
