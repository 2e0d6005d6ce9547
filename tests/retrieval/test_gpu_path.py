"""What can be proved of training on a GPU without one."""

import weakref

import pytest
import torch
import transformers
from torch._subclasses.fake_tensor import FakeTensorMode
from torch.utils._python_dispatch import TorchDispatchMode
from torch.utils._pytree import tree_leaves

import harmonize
import retrieval
from retrieval.devices import within_memory
from retrieval.model.branch import Branch
from retrieval.model.encoders import Encoders
from retrieval.model.networks import ImageEncoder, TextEncoder
from retrieval.training.objective import Objective, gathered
from tests.helpers import free_port

BUDGET = 9 * 2**30  # of 11 GiB, the rest being CUDA's own and its allocator's slack


class Peak(TorchDispatchMode):
    """The most bytes that the tensors made under it hold at once."""

    def __init__(self):
        super().__init__()
        self.held, self.most = {}, 0

    def __torch_dispatch__(self, operation, types, arguments=(), options=None):
        result = operation(*arguments, **options or {})
        for storage in (own.untyped_storage() for own in tree_leaves(result) if isinstance(own, torch.Tensor)):
            if id(storage) not in self.held:
                self.held[id(storage)] = storage.nbytes()
                weakref.finalize(storage, self.held.pop, id(storage))
        self.most = max(self.most, sum(self.held.values()))
        return result


def test_the_preset_fits_its_budget():
    """SigLIP 2 at its real size, in tensors that have shapes and no content: weights, gradients, Adam's moments and activations."""
    config = retrieval.load_config("gpu")
    with torch.device("meta"):
        network = transformers.SiglipModel(transformers.SiglipConfig(text_config={"vocab_size": 256_000}))
    with FakeTensorMode(allow_non_fake_inputs=True), Peak() as peak:
        network.to_empty(device="cpu")
        image = ImageEncoder(network.vision_model, None, [0.5] * 3, [0.5] * 3, config.encoders)
        text, size = TextEncoder(network.text_model, None, None, True, config.encoders), config.data.batch_size
        optimiser = torch.optim.AdamW([weight for weight in network.parameters() if weight.requires_grad])
        for _ in range(2):
            with torch.autocast("cpu", torch.bfloat16):
                seen = image(torch.zeros(size, 3, *config.encoders.image_size))
                said = text({"input_ids": torch.zeros(size, 64, dtype=torch.int64)})
            sum(own.float().sum() for own in (*seen.values(), said["pooled"])).backward()
            optimiser.step()
            optimiser.zero_grad()
    print(f"{peak.most / 2**30:.1f} GiB")
    assert 3 * 2**30 < peak.most < BUDGET


def test_a_step_makes_no_tensor_on_the_default_device(sample, tiny_settings):
    """With the default set to `meta`, such a tensor would not mix with the model's, just as the CPU's would not with a GPU's."""
    settings = ["frozen=false", "losses={triplet: 1, rpc: 1, oim: 1, aligned_identity: 1}", "reid=null"]
    config, scheme = retrieval.load_config("gpu", tiny_settings, settings), harmonize.Dictionaries.load().scheme
    branch = Branch(config, scheme, Encoders(config.encoders))
    batch = {
        "pixels": torch.randint(256, (4, 3, 32, 32)),
        "tokens": branch.encoders.text.tokenize(["a man", "a woman"]),
        "sets": torch.ones(4, len(scheme), dtype=torch.int64),
        "persons": torch.tensor([0, 0, 1, -1]),
        "images": torch.arange(4),
        "described": torch.tensor([0, 2]),
    }
    objective = Objective([branch], 2).train()
    with torch.device("meta"):
        losses = objective(batch)
    assert set(losses) == set(config.losses.in_use()) - {"mutual"}
    assert all(loss.device.type == "cpu" and loss.isfinite() for loss in losses.values())


def _share_of_a_loss(rank, port, rows):
    torch.distributed.init_process_group("gloo", f"tcp://127.0.0.1:{port}", rank=rank, world_size=2)
    layer, alone = (torch.nn.Linear(3, 3, bias=False) for _ in range(2))
    shared = torch.nn.parallel.DistributedDataParallel(layer)
    alone.load_state_dict(layer.state_dict())
    for everyone in (gathered(shared(rows[2 * rank : 2 * rank + 2])), alone(rows)):
        (everyone @ everyone.T).logsumexp(1).mean().backward()
    torch.testing.assert_close(layer.weight.grad, alone.weight.grad)


def test_two_processes_give_the_gradient_of_one_large_batch(monkeypatch):
    monkeypatch.setenv("GLOO_SOCKET_IFNAME", "lo")
    torch.multiprocessing.spawn(_share_of_a_loss, (free_port(), torch.arange(12.0).view(4, 3).sin()), 2)


def test_a_missing_device_and_a_full_one_get_a_message():
    with pytest.raises(harmonize.HarmonizeError, match="there is no cuda:99"):
        retrieval.use_device("cuda:99")
    with pytest.raises(harmonize.HarmonizeError, match="ran out of memory; lower"), within_memory("lower it"):
        raise torch.OutOfMemoryError
