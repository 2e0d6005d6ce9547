"""What merging gains: `python -m benchmarks.merging_experiment MERGED RUNS [PROTOCOL...]`.

MERGED holds cuhk-pedes and market-1501. Every arm is that one dataset, the `cpu` preset with no re-ID network, and the same steps.
Arms that are already trained under RUNS are reused, so the command can be stopped and run again.
"""

import sys
import time
from pathlib import Path

import retrieval
from harmonize import Dataset
from retrieval.data.rows import to_stderr
from retrieval.evaluation.metrics import Outcomes, interval
from retrieval.evaluation.run import measure, summarise

BOTH = ["cuhk-pedes", "market-1501"]
NO_GNA = "gna_steps=0"
ARMS = {
    "merged": (BOTH, []),
    "cuhk-pedes": (BOTH[:1], [NO_GNA]),
    "market-1501": (BOTH[1:], [NO_GNA]),
    "sets-reduced": (BOTH, [NO_GNA, "value_sets=false"]),
    "cmpm-cmpc": (
        BOTH[:1],
        [NO_GNA, "losses={cmpm: 1, cmpc: 1, contrastive: 0, attributes: 0, set_matching: 0, identity: 0}"],
    ),
}


def main(dataset: Dataset, runs: Path, protocols: list[str]) -> None:
    for arm, (sources, overrides) in ARMS.items():
        if not (runs / arm / "run.json").exists():
            start = time.process_time()
            retrieval.train(dataset, runs / arm, retrieval.load_config("cpu", None, [*overrides, "reid=null"]), sources)
            to_stderr(f"{arm}: trained in {time.process_time() - start:.0f} s of processor time")
    print("| arm | protocol | rank-1 | mAP | the merge's lead in rank-1 |\n|---|---|---|---|---|")
    merged: dict[str, Outcomes] = {}
    for arm in ARMS:
        run = retrieval.load_run(runs / arm)
        # A model that never saw an attribute cannot take an attribute query.
        wanted = [p for p in protocols if (run.model.gna or "_" not in p) and (p != "attributes" or arm != "cmpm-cmpc")]
        measured = measure(run, dataset, wanted, BOTH, None, lambda message: None) if wanted else {}
        found = {protocol: outcome for protocol, outcome in measured.items() if isinstance(outcome, Outcomes)}
        merged = merged or found
        for protocol, figures in summarise(measured).items():
            ours, theirs = merged[protocol.split("_")[0]], found[protocol]
            lead = ours.by_metric()["rank1"] - theirs.by_metric()["rank1"]
            cells = [
                f"{figures[m]:.1f} ({figures[m + '_interval'][0]:.1f} to {figures[m + '_interval'][1]:.1f})"
                for m in ("rank1", "map")
            ]
            low, high = interval(lead, ours.unit)
            print(
                f"| {arm} | {protocol} | {' | '.join(cells)} | {100 * lead.mean():+.1f} ({low:+.1f} to {high:+.1f}) |",
                flush=True,
            )


if __name__ == "__main__":
    main(Dataset(sys.argv[1]), Path(sys.argv[2]), sys.argv[3:] or ["text", "text_reranked", "text_gna", "attributes"])
