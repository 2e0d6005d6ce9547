"""Error by the gender that Market-1501's labellers gave: `python -m benchmarks.gender MERGED RUN`."""

import sys

import retrieval
from harmonize import Dataset
from retrieval.data.rows import read_rows, with_crops
from retrieval.ranking.tasks import embed, judge, tasks


def main(dataset: Dataset, run: retrieval.Run) -> None:
    model, scheme, rows = run.model, dataset.scheme, read_rows(dataset)
    labelled = (
        rows[rows["source"] == "market-1501"]
        .dropna(subset="person_id")
        .drop_duplicates("person_id")
        .set_index("person_id")["gender_any"]
    )
    described = rows[rows["text"].notna() & (rows["gender_any"] != 0) & rows["person_id"].isin(labelled.index)]
    test = with_crops(
        rows[(rows["split"] == "test") & (rows["text"].notna() | rows["role"].isin(["query", "gallery"]))],
        dataset,
        "test",
        print,
    )
    crops = test[test["text"].isna()]
    chances = model.embed_crops(crops["crop"].tolist(), crops["key"].tolist()).probabilities.split(
        model.columns.sizes, 1
    )
    predicted = 1 << chances[list(model.scheme).index("gender")].argmax(1).numpy()
    fused = dataset.table("persons", ["person_id", "gender_any"]).to_pandas().set_index("person_id")["gender_any"]
    for gender in scheme.plain()["gender"]:
        bits = scheme.bits("gender", gender)
        own, pictured = (
            described[described["person_id"].map(labelled) == bits],
            (crops["gender_any"] == bits).to_numpy(),
        )
        print(f"{gender}: a caption gives the other gender in {(own['gender_any'] != bits).mean():.1%} of {len(own):,}")
        print(
            f"{gender}: the model gives the other gender for {(predicted[pictured] != bits).mean():.1%} of {pictured.sum():,} crops"
        )
        for kind in ("text", "attributes"):
            task = next(tasks(kind, test))
            task.queries = task.queries[task.queries["person_id"].map(fused) == bits]
            found = judge([(task, embed(model, task, scheme).scorer(model))]).summary()
            print(
                f"{gender}: {kind} search, {len(task.queries):,} queries: rank-1 {found['rank1']:.1f}, mAP {found['map']:.1f}"
            )


if __name__ == "__main__":
    main(Dataset(sys.argv[1]), retrieval.load_run(sys.argv[2]))
