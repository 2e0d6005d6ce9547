"""The main model's losses on one batch. Each row counts through whatever it has."""

import torch
from torch import Tensor, nn

from retrieval.losses import functions as losses
from retrieval.losses.oim import InstanceMemory
from retrieval.model.model import Model
from retrieval.training.batches import Batch, augment

PARTIAL_QUERIES, KEPT_ATTRIBUTES = 0.3, 0.6  # so that queries which name only a few attributes are learnt too
PRETRAINED_SCALE = 50


def _same(values: Tensor) -> Tensor:
    return values[:, None] == values[None, :]


def _thinned(sets: Tensor) -> Tensor:
    whole = torch.rand(len(sets), 1, device=sets.device) > PARTIAL_QUERIES
    return sets * (whole | (torch.rand(sets.shape, device=sets.device) < KEPT_ATTRIBUTES))


class _Learner(nn.Module):
    def __init__(self, model: Model, persons: int) -> None:
        super().__init__()
        self.model = model
        self.class_weights = nn.Parameter(torch.randn(max(persons, 1), model.config.dimensions) * 0.05)
        self.memory = InstanceMemory(*self.class_weights.shape) if model.config.losses.oim else None

    def forward(self, batch: Batch) -> tuple[dict[str, Tensor], Tensor]:
        """The losses, and each image's logits over the training persons."""
        model, heads = self.model, self.model.heads
        assert heads
        sets, persons, described = batch["sets"], batch["persons"], batch["described"]
        image, logits = heads.image(
            batch["features"] if "features" in batch else model.encoders.image(augment(batch["pixels"]))
        )
        text = (
            model.encoders.text(batch["tokens"])["pooled"]
            if model.encoders.text and "tokens" in batch
            else batch.get("text")
        )
        labelled = sets.any(1).nonzero().squeeze(1)
        asked = heads.query(_thinned(sets[labelled])).learnt
        read = heads.query(sets[described], text)

        with torch.autocast(sets.device.type, enabled=False):
            # CMPM and CMPC take a vector's length as its confidence; ours are unit vectors with one temperature.
            scale, columns = 1 / model.config.temperature, model.columns
            same = (_same(persons) & (persons >= 0)) | _same(batch["images"])
            found = {
                "attributes": losses.partial_labels(
                    columns.probabilities(logits), columns.allowed(sets), columns.membership
                ),
                "identity": losses.identity(scale * image.learnt, self.class_weights, persons),
            }
            if model.config.losses.triplet:
                found["triplet"] = losses.triplet(image.learnt, persons, model.config.margin)
            if model.config.losses.rpc:
                shares = torch.empty(len(persons), device=persons.device).exponential_()  # uniform over the simplex
                found["rpc"] = losses.random_proxy_center(image.learnt, persons, shares, model.config.margin)
            if self.memory:
                found["oim"] = self.memory(image.learnt, persons, scale)
            if len(labelled):
                alike = (same | _same(sets).all(2))[labelled][:, labelled]
                found["set_matching"] = losses.contrastive(scale * image.learnt[labelled] @ asked.T, alike)
            if len(described):
                matches, seen, said = (
                    same[described][:, described],
                    scale * image.learnt[described],
                    scale * read.learnt,
                )
                found["cmpm"] = losses.cmpm(seen, said, matches)
                found["cmpc"] = losses.cmpc(seen, said, self.class_weights, persons[described])
                found["contrastive"] = losses.contrastive(seen @ read.learnt.T, matches)
                if (
                    not model.config.frozen and heads.pretrained_size
                ):  # fine-tuning keeps the encoders' own space useful
                    found["contrastive"] += losses.contrastive(
                        PRETRAINED_SCALE * image.pretrained[described] @ read.pretrained.T, matches
                    )
            return found, losses.class_logits(scale * image.learnt, self.class_weights)


class Objective(nn.Module):
    """The weighted losses of one model, or of several that also learn from each other, each on its own augmentation."""

    def __init__(self, models: list[Model], persons: int) -> None:
        super().__init__()
        self._weights = models[0].config.losses
        self.learners = nn.ModuleList(_Learner(model, persons) for model in models)

    def forward(self, batch: Batch) -> dict[str, Tensor]:
        each, logits = zip(*(learner(batch) for learner in self.learners), strict=True)
        for number, found in enumerate(each):
            if peers := [*logits[:number], *logits[number + 1 :]]:
                found["mutual"] = losses.mutual(logits[number], peers)
        chosen = {
            name: weight * sum(found[name] for found in each)
            for name, weight in self._weights
            if weight and name in each[0]
        }
        return chosen or {"nothing": 0 * logits[0].sum()}  # every process must take every step
