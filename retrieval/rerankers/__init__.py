"""Second looks at the best candidates of a query."""

from retrieval.rerankers.gna import GnaRnn
from retrieval.rerankers.pooling import Pooling
from retrieval.rerankers.reranker import Reranker
from retrieval.rerankers.sr_gcn import BestMatch, SrGcn

RERANKERS: dict[str, type[Reranker]] = {kind.name: kind for kind in (GnaRnn, Pooling, SrGcn, BestMatch)}
