import json
import os
import pickle
import shutil
import subprocess
import time

import pandas as pd
import pytest
import torch
from safetensors.torch import load_file

import harmonize
import retrieval
from harmonize import Dataset, HarmonizeError
from retrieval.data.rows import sets_of, training_rows
from retrieval.evaluation.protocols import PROTOCOLS
from retrieval.model.branch import Branch
from retrieval.model.encoders import Encoders
from retrieval.training.batches import Batches, Sampler
from retrieval.training.objective import Objective
from tests.helpers import command, free_port, overlay, run, table
from tests.retrieval.tiny import config


def test_it_learns_all_three_kinds_of_query(sample, trained):
    found = json.loads(run("evaluate", sample / "run", sample / "out/all", "--json", program="retrieval").stdout)
    untrained = retrieval.evaluate(retrieval.load_run(sample / "tiny-siglip"), Dataset(sample / "out/all"))
    assert set(found) == {
        name
        for name, own in PROTOCOLS.items()
        if own.by_default and name.startswith(("text", "attributes", "image", "company"))
    }
    assert all(found[protocol]["rank1"] > 70 for protocol in found), found
    assert untrained["text"]["rank1"] < 25
    assert (found["text"]["queries"], found["image"]["queries"]) == (96, 40)
    assert sorted(path.name for path in (sample / "run").iterdir()) == [
        "main",
        "model.safetensors",
        "reid",
        "run.json",
        "seen.npy",
        "tensorboard",
    ]


def test_only_train_rows_are_trained_on(sample):
    rows = table(sample / "out/all")
    chosen = training_rows(Dataset(sample / "out/all"), [], print)
    assert set(chosen.train["split"]) == {"train"}
    assert not set(chosen.validation["person_id"]) & set(rows.loc[rows["split"].isin(["train", "test"]), "person_id"])


def test_fine_tuning_learns_a_users_attribute_and_stands_alone(sample, tiny_settings, tmp_path):
    words = overlay(
        tmp_path,
        "attributes: {laden: {values: yes_no}}\nsources: {market-1501: {labels: {backpack: {1: {laden: no}, 2: {laden: yes}}}}}",
    )
    dataset = harmonize.convert(sample / "market", tmp_path / "market", dictionaries=words)
    encoder = shutil.copytree(sample / "tiny-siglip", tmp_path / "encoder")
    settings = [
        "frozen=false",
        "steps=200",
        "losses.attributes=4",
        "encoder_learning_rate=0.001",
        f"image_encoder={encoder}",
        f"text_encoder={encoder}",
    ]
    retrieval.train(dataset, tmp_path / "run", config(tiny_settings, *settings))
    shutil.rmtree(encoder)
    predicted = retrieval.annotate(
        retrieval.load_run(tmp_path / "run"), sample / "market/query", tmp_path / "predicted"
    ).attributes()
    truth = dataset.attributes().query("role == 'query'")["laden"]
    assert (predicted["laden"].astype(object).to_numpy() == truth.astype(object).to_numpy()).mean() > 0.75


def test_descriptions_fine_tune_both_towers(sample, tiny_settings, tmp_path):
    tuned = retrieval.train(
        Dataset(sample / "out/pedes"),
        tmp_path / "run",
        config(tiny_settings, "frozen=false", "steps=4", "image_size=[32, 16]"),
    )
    before, after = (
        own.model.main.encoders.load().state_dict() for own in (retrieval.load_run(sample / "tiny-siglip"), tuned)
    )
    changed = {name for name in before if not torch.equal(before[name], after[name])}
    assert {f"{tower}.network.embeddings.position_embedding.weight" for tower in ("image", "text")} <= changed
    assert "text.network.embeddings.token_embedding.weight" not in changed


def test_the_cpu_preset_tunes_and_stores_the_top_layers_alone(sample, trained):
    before, after = (
        own.model.main.encoders.load().state_dict() for own in (retrieval.load_run(sample / "tiny-siglip"), trained)
    )
    changed = {f"main.encoders.{name}" for name in before if not torch.equal(before[name], after[name])}
    stored = {name for name in load_file(sample / "run/model.safetensors") if name.startswith("main.encoders.")}
    assert (
        {f"main.encoders.{tower}.network.encoder.layers.0.mlp.fc1.weight" for tower in ("image", "text")}
        <= changed
        <= stored
    )
    assert not any("embeddings" in name for name in stored)


def test_a_timm_encoder_with_no_text_encoder(sample, tiny_settings, tmp_path):
    settings = [
        "image_encoder=timm/test_resnet",
        "text_encoder=null",
        "pretrained=false",
        "frozen=false",
        "layers=[1]",
        "steps=3",
    ]
    tuned = retrieval.train(Dataset(sample / "out/all"), tmp_path / "run", config(tiny_settings, *settings))
    assert tuned.model.embed_texts(["a red top"]).vectors.shape == (1, 32 + 2)  # two columns of appeal


def test_a_classifiers_checkpoint_loads_the_same_every_time(sample, tmp_path):
    import transformers

    sizes = {
        "hidden_size": 16,
        "intermediate_size": 16,
        "num_hidden_layers": 1,
        "num_attention_heads": 1,
        "image_size": 32,
    }
    transformers.ViTForImageClassification(transformers.ViTConfig(**sizes)).save_pretrained(tmp_path)
    transformers.ViTImageProcessor().save_pretrained(tmp_path)
    one, other = (retrieval.load_run(tmp_path) for _ in range(2))
    photos = [retrieval.open_query_image(sample / "photos/photo-00.jpg")]
    assert one.identity == other.identity
    assert torch.equal(one.model.embed_images(photos).vectors, other.model.embed_images(photos).vectors)


def test_batches_reach_spawned_workers_unchanged(sample, trained):
    rows, model = training_rows(Dataset(sample / "out/pedes"), [], print).train, trained.model.main
    batches = Batches(
        model.config,
        model.encoders.load().text.tokenize,
        rows,
        sets_of(rows, model.scheme, model.scheme),
        0,
        None,
        None,
    )
    torch.testing.assert_close(pickle.loads(pickle.dumps(batches))[3], batches[3])


def test_a_killed_run_resumes_to_the_same_weights(sample, tiny_settings, tmp_path):
    overrides = ["gna_steps=0", "reid=null", "steps=40", "validate_every=10"]
    arguments = ["train", sample / "out/all", "-o", tmp_path / "killed", "--preset", "cpu", "--config", tiny_settings]
    job = subprocess.Popen(
        command(*arguments, *(part for o in overrides for part in ("--set", o)), program="retrieval")
    )
    while not (tmp_path / "killed/training/main.safetensors").exists():
        assert job.poll() is None
        time.sleep(0.01)
    job.kill()
    job.wait()
    dataset, said = Dataset(sample / "out/all"), []
    with pytest.raises(HarmonizeError, match="has not finished"):
        retrieval.load_run(tmp_path / "killed")
    with pytest.raises(HarmonizeError, match="other data or settings"):
        retrieval.train(dataset, tmp_path / "killed", config(tiny_settings))
    retrieval.train(dataset, tmp_path / "killed", config(tiny_settings, *overrides), report=said.append)
    retrieval.train(dataset, tmp_path / "whole", config(tiny_settings, *overrides))
    assert any("resuming at step" in line for line in said)
    torch.testing.assert_close(*(load_file(tmp_path / name / "model.safetensors") for name in ("killed", "whole")))


def test_two_processes(sample, tiny_settings, tmp_path):
    shared = {
        "WORLD_SIZE": "2",
        "LOCAL_WORLD_SIZE": "2",
        "MASTER_ADDR": "127.0.0.1",
        "MASTER_PORT": str(free_port()),
        "OMP_NUM_THREADS": "1",
    }
    shared |= {"GLOO_SOCKET_IFNAME": "lo", "CUDA_VISIBLE_DEVICES": ""}
    arguments = [
        "train",
        sample / "out/all",
        "-o",
        tmp_path / "run",
        "--preset",
        "cpu",
        "--config",
        tiny_settings,
        "--set",
        "steps=60",
        "--set",
        "gna_steps=5",
        "--set",
        "frozen=false",
        "--set",
        "reid={steps: 5, context_steps: 2, peers: [timm/test_resnet], losses: {oim: 1}}",
    ]
    jobs = [
        subprocess.Popen(
            command(*arguments, program="retrieval"),
            env=os.environ | shared | {"RANK": rank, "LOCAL_RANK": rank},
            stderr=subprocess.PIPE,
            text=True,
        )
        for rank in "01"
    ]
    said = [job.communicate(timeout=240)[1] for job in jobs]
    assert [job.returncode for job in jobs] == [0, 0], said
    assert ["step 60 of 60" in lines for lines in said] == [True, False]
    assert retrieval.load_run(tmp_path / "run").info.validation["text_rank1"] > 40


def test_missing_and_broken_images_are_counted_and_a_wild_loss_stops(sample, tiny_settings, tmp_path):
    folder = shutil.copytree(sample / "market", tmp_path / "market")
    first, second, *_ = sorted((folder / "bounding_box_train").iterdir())
    first.unlink()
    second.write_bytes(second.read_bytes()[:700])
    dataset, said = Dataset(sample / "out/market", {"market-1501": folder}), []
    with pytest.raises(HarmonizeError, match="finite"):
        retrieval.train(dataset, tmp_path / "run", config(tiny_settings, "learning_rate=1.0e+30"), report=said.append)
    assert "of 320 images, 1 are missing and 1 broken" in said[0]


def test_settings_are_checked():
    with pytest.raises(HarmonizeError, match=r"losses.cmp: unknown key; training.steps: .* greater than 0"):
        retrieval.load_config("cpu", None, ["losses.cmp=1", "steps=0"])
    assert not retrieval.load_config("gpu").encoders.frozen


def test_a_setting_is_found_without_its_section():
    short = retrieval.load_config(
        "cpu", None, ["steps=7", "reid.margin=0.7", "losses.rpc=2", "reid.image_size=[64, 32]"]
    )
    whole = [
        "training.steps=7",
        "reid.losses={rpc: {margin: 0.7}, triplet: {margin: 0.7}}",
        "losses.rpc.weight=2",
        "reid.encoders.image_size=[64, 32]",
    ]
    assert short == retrieval.load_config("cpu", None, whole)
    assert (short.training.steps, short.reid.losses.triplet.weight, short.reid.losses.triplet.margin) == (7, 1, 0.7)


@pytest.mark.parametrize("name", ["seresnet50", "test_maxvit"])
def test_re_id_on_other_timm_networks_keeps_its_first_stages(sample, tmp_path, name):
    settings = [f"image_encoder=timm/{name}", "pretrained=false", "steps=1", "context_steps=0", "batch_size=8"]
    shape = ["image_size=[64, 32]", "last_stride=2"] if "vit" in name else ["image_size=[32, 16]"]
    chosen = retrieval.load_config("reid", None, [*settings, *shape, "losses={rpc: 1, oim: 1}"])
    torch.manual_seed(chosen.training.seed)
    before = Encoders(chosen.encoders).load().image.network.state_dict()
    after = (
        retrieval.train(Dataset(sample / "out/market"), tmp_path / "run", chosen)
        .model.main.encoders.load()
        .image.network
    )
    changed = [not torch.equal(before[key], value.cpu()) for key, value in after.state_dict().items()]
    assert not any(changed[:20])
    assert any(changed[-20:])


def test_peers_learn_from_each_other_even_with_no_labels():
    chosen = retrieval.load_config("reid", None, ["image_encoder=timm/test_resnet", "pretrained=false", "dimensions=8"])
    dictionaries = harmonize.Dictionaries.load()
    torch.manual_seed(0)
    models = [Branch(chosen, dictionaries.scheme, Encoders(chosen.encoders)) for _ in range(3)]
    unlabelled = {
        "pixels": torch.randint(256, (4, 3, 32, 16)),
        "sets": torch.zeros(4, len(dictionaries.scheme), dtype=torch.int64),
        "persons": torch.full((4,), -1),
        "images": torch.arange(4),
        "described": torch.zeros(0, dtype=torch.int64),
    }
    losses = Objective(models, 5).train()(unlabelled)
    assert [name for name, loss in losses.items() if loss > 0] == ["mutual"]
    losses["mutual"].backward()
    assert all(model.heads.image_out[0].weight.grad.any() for model in models)


def test_unbalanced_batches_follow_the_pairs_of_images():
    rows = pd.DataFrame({"source": "a", "person_id": ["many"] * 18 + ["few"] * 4, "key": [*range(18), 20, 20, 21, 21]})
    rows["key"] = rows["key"].astype(str)
    for balance, share in ((True, 0.5), (False, 4 / (4 + 18**2))):
        draw = Sampler(rows, 1, 1, 0, balance)
        assert sum(draw(step).item() >= 18 for step in range(1000)) / 1000 == pytest.approx(share, abs=0.04)


def test_what_cannot_work_is_refused_before_the_first_step(sample, tiny_settings, tmp_path):
    dataset, folder = Dataset(sample / "out/pedes"), tmp_path / "run"
    for slip in (["reid.image_encoder=timm/test_resnett"], ["reid=null", "frozen=false", "peers=[timm/test_resnett]"]):
        with pytest.raises(HarmonizeError, match="timm has no such model"):
            retrieval.train(dataset, folder, retrieval.load_config("cpu", tiny_settings, slip))
    assert retrieval.train(dataset, folder, config(tiny_settings, "steps=1")).info
    unlabelled = harmonize.convert(sample / "photos", tmp_path / "photos", split="80/20/0")
    with pytest.raises(HarmonizeError, match="no checkpoint could be chosen"):
        retrieval.train(unlabelled, tmp_path / "none", config(tiny_settings))
    assert not (tmp_path / "none").exists()


@pytest.mark.parametrize("name", ["test_resnet", "resnet10t", "mobilenetv3_small_050"])
def test_a_last_stride_of_one_doubles_the_last_map(name):
    def last_map(stride):
        settings = [f"image_encoder=timm/{name}", "pretrained=false", f"last_stride={stride}"]
        network = Encoders(retrieval.load_config("reid", None, settings).encoders).load().image.network
        return network.forward_features(torch.zeros(1, 3, 128, 64)).shape[2:]

    assert (last_map(2), last_map(1)) == ((4, 2), (8, 4))
