"""The scripts that a user would otherwise write, each run as `python -c SCRIPT ARGUMENTS`."""

# The column checks alone, on whole tables, with none across tables.
EXPORT = """
import json, sys, pandas as pd
scheme = json.load(open(sys.argv[1] + "/manifest.json"))["scheme"]
rows = pd.read_parquet(sys.argv[1] + "/attributes")
for a, values in scheme.items():
    masks = rows.pop(a + "_any")
    rows[a] = masks.map({m: "|".join(v for n, v in enumerate(values) if m >> n & 1) for m in masks.unique()})
rows.to_csv(sys.argv[2])
"""

_LOAD = """
import sys, pathlib, torch, transformers
from PIL import Image
torch.set_grad_enabled(False)
model, processor = transformers.AutoModel.from_pretrained(sys.argv[1]), transformers.AutoProcessor.from_pretrained(sys.argv[1])
def embed(files):
    return model.get_image_features(**processor(images=[Image.open(f).convert("RGB") for f in files], return_tensors="pt")).pooler_output
"""
INDEX = (
    _LOAD
    + """
files = sorted(pathlib.Path(sys.argv[2]).iterdir())
torch.save(torch.cat([embed(files[n : n + 32]) for n in range(0, len(files), 32)]), sys.argv[3])
"""
)
SEARCH_TEXT = (
    _LOAD
    + """
tokens = processor(text=[sys.argv[3]], padding="max_length", max_length=model.config.text_config.max_position_embeddings, return_tensors="pt")
print((torch.load(sys.argv[2]) @ model.get_text_features(**tokens).pooler_output[0]).argsort()[-10:])
"""
)
SEARCH_PHOTO = _LOAD + "print((torch.load(sys.argv[2]) @ embed([sys.argv[3]])[0]).argsort()[-10:])"

# These three write or compare what our commands do, for a dataset of one source.
_PERSONS = """
import json, os, sys, numpy as np, pandas as pd
folder, scheme = sys.argv[1], json.load(open(sys.argv[1] + "/manifest.json"))["scheme"]
def write(out, rows, evidence):
    os.makedirs(out)
    rows.to_parquet(out + "/attributes.parquet")
    evidence.to_parquet(out + "/evidence.parquet")
    (rows.set_index("record_id")[[a + "_any" for a in scheme]] != 0).astype("int8").to_parquet(out + "/matrix.parquet")
    number, ids = pd.factorize(rows["person_id"])
    persons = {"person_id": ids}
    for a, values in scheme.items():
        sets = rows[a + "_any"].to_numpy()
        votes = np.stack([np.bincount(number, sets >> k & 1, len(ids)) for k in range(len(values))], 1)
        persons[a + "_support"] = most = votes.max(1)
        persons[a + "_any"] = ((votes == most[:, None]) & (votes > 0)) @ (1 << np.arange(len(values)))
        persons[a + "_conflict"] = np.bincount(number, sets != 0, len(ids)) - most
    pd.DataFrame(persons).to_parquet(out + "/persons.parquet")
"""
SELECT = (
    _PERSONS
    + """
rows, evidence = pd.read_parquet(folder + "/attributes", filters=[("gender", "==", 1)]), pd.read_parquet(folder + "/evidence")
write(sys.argv[2], rows, evidence.merge(rows[["record_id"]]))
"""
)
CORRECT = (
    _PERSONS
    + """
rows, evidence = pd.read_parquet(folder + "/attributes"), pd.read_parquet(folder + "/evidence")
hit = rows["person_id"].isin(pd.read_csv(sys.argv[3])["person_id"])
rows.loc[hit, ["hat", "hat_any"]] = 0, 1
new = rows.loc[hit, ["record_id"]].assign(attribute="hat", values=1, label="yes", rule="correction")
write(sys.argv[2], rows, pd.concat([evidence[~(evidence["record_id"].isin(new["record_id"]) & (evidence["attribute"] == "hat"))], new]))
"""
)
DIFF = (
    _PERSONS
    + """
for table, key in (("attributes", "record_id"), ("persons", "person_id")):
    columns = ["split", *(a + "_any" for a in scheme)]
    both = pd.merge(*(pd.read_parquet(f"{own}/{table}", columns=[key, *columns]) for own in sys.argv[1:]), how="outer", on=key, indicator=True)
    kept = both[both["_merge"] == "both"]
    print(both["_merge"].value_counts(), *(kept[kept[c + "_x"] != kept[c + "_y"]].value_counts([c + "_x", c + "_y"]) for c in columns))
"""
)
