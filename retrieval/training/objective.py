"""A branch's losses on one batch. Each row counts through whatever it has."""

import torch
from torch import Tensor, nn

from retrieval.losses.table import Outputs
from retrieval.model.branch import Branch
from retrieval.training.batches import Batch, augment

PARTIAL_QUERIES, KEPT_ATTRIBUTES = 0.3, 0.6  # so that queries which name only a few attributes are learnt too


def _same(values: Tensor) -> Tensor:
    return values[:, None] == values[None, :]


def _thinned(sets: Tensor) -> Tensor:
    whole = torch.rand(len(sets), 1, device=sets.device) > PARTIAL_QUERIES
    return sets * (whole | (torch.rand(sets.shape, device=sets.device) < KEPT_ATTRIBUTES))


def gathered(own: Tensor) -> Tensor:
    """The rows of all processes, so that each has the others' as negatives. Gradients flow to its own rows."""
    if not torch.distributed.is_initialized():
        return own
    each = [torch.empty_like(own) for _ in range(torch.distributed.get_world_size())]
    torch.distributed.all_gather(each, own.detach().contiguous())
    # The processes' gradients are averaged, where these parts of one loss must add up.
    each[torch.distributed.get_rank()] = own.detach() + len(each) * (own - own.detach())
    return torch.cat(each)


class _Learner(nn.Module):
    def __init__(self, branch: Branch, persons: int) -> None:
        super().__init__()
        self.branch, sizes = branch, (max(persons, 1), branch.config.heads.dimensions)
        self.class_weights = nn.Parameter(torch.randn(sizes) * 0.05)
        in_use = branch.config.losses.in_use()
        self.memories = nn.ModuleDict(
            {name: loss.memory(*sizes, branch.heads.pretrained_size) for name, loss in in_use.items()}
        )
        self._tunes = any(parameter.requires_grad for parameter in branch.encoders.parameters())

    def _text(self, batch: Batch) -> Tensor | None:
        if (encoder := self.branch.encoders.text) and batch.keys() & {"tokens", "text"}:
            return (encoder(batch["tokens"]) if "tokens" in batch else encoder.upper(batch["text"]))["pooled"]
        return None

    def forward(self, batch: Batch) -> Outputs:
        heads, columns, encoder = self.branch.heads, self.branch.columns, self.branch.encoders.image
        features = (
            encoder.upper(batch["features"], self.training)
            if "features" in batch
            else encoder(augment(batch["pixels"]))
        )
        (image, logits), sets, own = heads.image(features), batch["sets"], batch["described"]
        asked, read = heads.query(_thinned(sets)), heads.query(sets[own], self._text(batch))

        def in_place(rows: Tensor) -> Tensor:
            """Processes differ in their numbers of descriptions, and only equal shapes can be gathered."""
            return gathered(rows.new_zeros(len(sets), *rows.shape[1:]).index_copy(0, own, rows))

        described = in_place(torch.ones_like(own)).nonzero().squeeze(1)
        text, aligned = in_place(read.learnt)[described], None
        if self._tunes and heads.pretrained_size and len(described):
            aligned = gathered(image.pretrained)[described], in_place(read.pretrained)[described]
        persons, all_sets = gathered(batch["persons"]), gathered(sets)
        return Outputs(
            persons=persons,
            same=(_same(persons) & (persons >= 0)) | _same(gathered(batch["images"])),
            sets=all_sets,
            allowed=columns.allowed(all_sets),
            membership=columns.membership,
            probabilities=gathered(columns.probabilities(logits)),
            image=gathered(image.learnt),
            asked=gathered(asked.learnt),
            described=described,
            text=text,
            aligned=aligned,
            class_weights=self.class_weights,
            scale=1 / self.branch.config.heads.temperature,
        )


class Objective(nn.Module):
    """The weighted losses of one network, or of several that also learn from each other, each on its own augmentation."""

    def __init__(self, branches: list[Branch], persons: int) -> None:
        super().__init__()
        self._losses, self._learners = (
            branches[0].config.losses.in_use(),
            [_Learner(branch, persons) for branch in branches],
        )
        self.learners = nn.ModuleList(self._learners)

    def forward(self, batch: Batch) -> dict[str, Tensor]:
        each, found = [learner(batch) for learner in self._learners], dict[str, Tensor]()
        with torch.autocast(batch["sets"].device.type, enabled=False):
            for learner, out in zip(self._learners, each, strict=True):
                out.peers = [other for other in each if other is not out]
                for name, loss in self._losses.items():
                    if (value := loss(out, learner.memories[name])) is not None:
                        found[name] = loss.weight * value + found.get(name, 0)
        for out in each:
            out.peers = []  # they refer to each other, and would keep the graph alive
        return found or {"nothing": 0 * each[0].image.sum()}  # every process must take every step
