"""A drawn population, scattered over files, names, copies and splits, through a random chain of jobs, against the truth."""

import random
import re

import pytest
from scipy.cluster.hierarchy import DisjointSet

import harmonize
from tests.helpers import convert, photo, table, write

PERSONS, SHOTS = 24, 3
SPLITS = ("train", "train", "train", "val", "test")


class World:
    """Each text names its true person. `knowable` joins a team's person to whatever a careful job could know them by."""

    def __init__(self, folder, draw):
        self.folder, self.draw, self.knowable, self.texts, self.jobs = folder, draw, DisjointSet(), set(), 0

    def rows(self, team, numbers, folder):
        for person in self.draw.sample(range(PERSONS), 10):
            split = self.draw.choice(SPLITS)
            for shot in self.draw.sample(range(SHOTS), 2):
                name = f"{person}-{shot}-{self.draw.randrange(9999)}.{self.draw.choice(['png', 'png', 'jpg', 'webp'])}"
                photo(folder / name, (person, shot), self.draw.choice([(40, 80), (40, 80), (30, 50), (90, 160)]))
                text = f"A man in red, team {team} person {person} note {len(self.texts)}"
                self.texts.add(text)
                for node in ((team, person), ("shot", person, shot)):
                    self.knowable.add(node)
                self.knowable.merge((team, person), ("shot", person, shot))
                yield {"pid": numbers[person], "split": split, "image": name, "text": text}

    def output(self):
        self.jobs += 1
        return self.folder / f"out{self.jobs}"

    def team(self, team):
        """Two deliveries under one numbering, in one of the ways that teams keep them."""
        draw, numbers, datasets = self.draw, self.draw.sample(range(1, 40), PERSONS), []
        way = draw.choice(["months", "one folder", "cumulative", "named"])
        name, earlier = draw.choice(["captions", f"labels{team}", "abc"[team]]), []
        request = draw.choice([None, "60/20/20"])
        for turn in range(2):
            folder = self.folder / f"team{team}" / (f"month{turn}" if way in ("months", "named") else "")
            rows = [
                {k: v for k, v in row.items() if k != "split" or not request}
                for row in self.rows(team, numbers, folder)
            ]
            broken = rows.pop()
            saved = earlier + rows + [broken | {"text": ""}]
            earlier = rows if way == "cumulative" else []
            file = write(folder / f"{name if way == 'months' else f'{name}_{turn}'}.jsonl", saved)
            datasets.append(convert(file, split=request, seed=turn, source=f"own{team}" if way == "named" else None))
            if draw.random() < 0.3:
                datasets.append(convert(file, split=request, source=f"again{team}{turn}"))
            rejects = self.output().with_suffix(".jsonl")
            harmonize.export(datasets[-1], "rejected", rejects)
            mended = write(folder / f"mended{turn}.jsonl", rejects.read_text().replace("null", f'"{broken["text"]}"'))
            datasets[-1] = harmonize.merge([datasets[-1], convert(mended)], self.output())
        return datasets


@pytest.mark.parametrize("seed", range(4))
def test_nobody_who_could_be_known_leaks_and_no_strangers_are_fused(tmp_path, seed):
    draw = random.Random(seed)
    world = World(tmp_path, draw)
    datasets = [dataset for team in range(3) for dataset in world.team(team)]
    for image in tmp_path.glob("team*/**/*-*-*.*"):  # all that is needed is stored by now
        image.unlink()
    while len(datasets) > 1:
        draw.shuffle(datasets)
        taken = [datasets.pop() for _ in range(min(draw.randint(2, 4), len(datasets)))]
        datasets += [harmonize.merge(taken, world.output()), *taken[:1] * (draw.random() < 0.2 and len(datasets) > 1)]
    rows = table(datasets[0])
    truth = [tuple(map(int, re.search(r"team (\d) person (\d+)", text).groups())) for text in rows["text"]]
    rows = rows.assign(person=[person for _, person in truth], known=[str(world.knowable[node]) for node in truth])
    assert set(rows["text"]) == world.texts
    assert rows.groupby("person_id")["person"].nunique().max() == 1
    assert rows[rows["split"] != "excluded"].groupby("known")["split"].nunique(dropna=False).max() == 1
    assert (rows.loc[rows["source_split"] == "test", "split"] == "test").all()
    assert not rows.duplicated(["text"]).any()
    assert harmonize.validate(datasets[0]).ok
