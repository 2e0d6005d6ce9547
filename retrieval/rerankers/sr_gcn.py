"""SR-GCN, in our reading of Liu et al. 2021: people seen together tend to be seen together again.

A query and a candidate are the centres of two star graphs. Each of the query's companions is a node of the first, and its
best match beside the candidate is the same node of the second.
"""

import torch
import torch.nn.functional as F
from torch import Tensor, nn

from retrieval.rerankers.company import Company, Frames, Rows
from retrieval.rerankers.reranker import Asked, Reranker

HIDDEN, LAYERS = 32, 2


class Rectifier(nn.Module):
    def __init__(self, dimensions: int) -> None:
        super().__init__()
        # How alike the centres, and a pair of companions, must be to count as matched, and how sharp each bar is.
        self.bars, self.log_sharpness = nn.Parameter(torch.tensor([0.3, 0.5])), nn.Parameter(torch.tensor([2.3, 2.3]))
        self.layers = nn.ModuleList(
            nn.Sequential(nn.Linear(dimensions, HIDDEN), nn.ReLU(), nn.Linear(HIDDEN, dimensions, bias=False))
            for _ in range(LAYERS)
        )
        for name, weight in self.layers.named_parameters():
            if name.endswith("2.weight"):
                nn.init.zeros_(weight)

    def _embed(self, graph: Company, edges: Tensor) -> Tensor:
        """(N, D): the mean of the nodes, weighed by their edges, after residual graph convolutions."""
        weights = F.pad(edges, (1, 0), value=1)
        adjacency = torch.eye(weights.shape[1], device=edges.device).repeat(len(edges), 1, 1)
        adjacency[:, 0], adjacency[:, :, 0] = weights, weights
        adjacency = F.normalize(adjacency, p=1, dim=2)
        nodes = graph.nodes()
        for layer in self.layers:
            nodes = nodes + layer(adjacency @ nodes)
        return F.normalize((weights[:, None] @ nodes).squeeze(1), dim=1)

    def forward(self, query: Company, candidate: Company) -> Tensor:
        """(N,) the graphs' similarity, as far as their strongest edge bears it out: 0 where either has no company."""
        query, candidate = (Company(*(part.to(self.bars.device) for part in graph)) for graph in (query, candidate))
        # One model's embeddings all have the same length, so these are cosines; padding gives 0.
        cosines = query.nodes() @ candidate.nodes().mT / query.centres.square().sum(1)[:, None, None]
        centres, (pairs, partner) = cosines[:, 0, :1], cosines[:, 1:, 1:].max(2)
        # Only the query's best match in a frame can be the query, however well the others' company fits.
        is_best = centres >= cosines[:, 0].amax(1, keepdim=True)
        sharpness = self.log_sharpness.exp()
        joint = (sharpness[0] * (centres - self.bars[0])).sigmoid() * (sharpness[1] * (pairs - self.bars[1])).sigmoid()
        edges = joint * is_best * (pairs > 0)
        partners = candidate.companions[torch.arange(len(partner), device=partner.device)[:, None], partner]
        graphs = self._embed(query, edges) * self._embed(Company(candidate.centres, partners), edges)
        return edges.amax(1) * graphs.sum(1).clamp(min=0)


class BestMatch(Reranker):
    """SR-GCN's rival, which learns nothing: the best likeness of any two companions."""

    name, candidates = "best_match", 100

    def likeness(self, query: Company, candidate: Company) -> Tensor:
        return (query.companions @ candidate.companions.mT).amax((1, 2)).clamp(min=0)

    def compare(self, asked: Asked, best: Rows, scores: Tensor, gallery: Frames) -> Tensor | None:
        if not (asked.company and (query := asked.company.part(self.part)).companions.any()):
            return None
        present = Company(query.centres, query.companions[:, query.companions[0].any(1)])
        return self.likeness(present.repeated(len(best)), gallery.company(best).part(self.part))


class SrGcn(BestMatch):
    name = "sr_gcn"

    def __init__(self, branch: str, weight: float = 0, *, dimensions: int) -> None:
        super().__init__(branch, weight, dimensions=dimensions)
        self.network = Rectifier(dimensions)

    def likeness(self, query: Company, candidate: Company) -> Tensor:
        return self.network(query, candidate)
