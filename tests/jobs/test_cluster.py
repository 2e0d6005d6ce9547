"""Ray and an S3 server, both real and both on loopback."""

import os
import shutil
import socket
import subprocess
import sys
import time

import fsspec
import pyarrow.fs
import pytest

import harmonize
from harmonize import HarmonizeError
from tests.helpers import EXAMPLES, ROOT, assert_same_tables, free_port, photo, run, table, write

# A cluster changes signal handlers and the environment, so each lives in a process of its own.
TWO_NODES = """
import ipaddress, sys, psutil, harmonize
from contextlib import nullcontext
from harmonize.jobs.ray_engine import quiet_cluster_environment
from harmonize.progress import shown_by

with quiet_cluster_environment():
    import ray
    from ray.cluster_utils import Cluster

    small = {"object_store_memory": 100 << 20}
    cluster = Cluster(initialize_head=True, head_node_args={"num_cpus": 1, "include_dashboard": False, **small})
    second = cluster.add_node(num_cpus=1, **small)
    killed = []

    def kill_once(rows):
        if not killed:
            family = psutil.Process().children(recursive=True)
            for link in (link for process in family for link in process.net_connections("tcp")):
                for end in filter(None, (link.laddr, link.raddr)):
                    assert ipaddress.ip_address(end.ip.removeprefix("::ffff:")).is_loopback, link
            killed.extend(process for process in family if "ray::_convert" in " ".join(process.cmdline()))
            for process in killed:
                process.kill()

    try:
        cluster.wait_for_nodes()
        with shown_by(lambda what, total: nullcontext(kill_once)):
            harmonize.convert(sys.argv[1], sys.argv[2], dictionaries=sys.argv[3], engine="ray", address=cluster.address)
    finally:
        cluster.shutdown()
    assert killed
"""


def test_two_ray_nodes_and_a_killed_worker(tmp_path):
    source = write(
        tmp_path / "a.jsonl", [{"id": n // 3, "text": f"a flamingo scarf, {n} red mackinaw"} for n in range(130_000)]
    )
    arguments = [source, tmp_path / "ray", EXAMPLES / "dictionaries"]
    result = subprocess.run(
        [sys.executable, "-c", TWO_NODES, *arguments], capture_output=True, text=True, timeout=240, cwd=ROOT
    )
    assert result.returncode == 0, result.stderr
    local = harmonize.convert(source, tmp_path / "local", dictionaries=EXAMPLES / "dictionaries")
    assert set(local.persons()["scarf_color"]) == {"pink"}
    assert_same_tables(tmp_path / "ray", local)


def test_the_command_starts_its_own_cluster(tmp_path):
    run("convert", EXAMPLES / "captions.csv", "-o", tmp_path / "ray", "--engine", "ray", "--workers", 1, timeout=120)
    assert_same_tables(tmp_path / "ray", harmonize.convert(EXAMPLES / "captions.csv", tmp_path / "local"))


IN_ONE_PROCESS = """
import os, pathlib, sys, pytest, ray, harmonize
from ray._private import ray_constants
from contextlib import nullcontext
from harmonize.jobs.ray_engine import quiet_cluster_environment
from harmonize.progress import shown_by

before = dict(os.environ), ray_constants.ENABLE_RAY_CLUSTER
with quiet_cluster_environment():
    assert not ray_constants.ENABLE_RAY_CLUSTER
    assert ray.util.get_node_ip_address() == "127.0.0.1"

def stop(rows):
    raise KeyboardInterrupt

with pytest.raises(KeyboardInterrupt) as kept, shown_by(lambda what, total: nullcontext(stop)):
    harmonize.convert(sys.argv[1], "stopped", engine="ray")
assert not ray.is_initialized()
assert (dict(os.environ), ray_constants.ENABLE_RAY_CLUSTER) == before

# Workers look in the script's folder first.
pathlib.Path("harmonize.py").write_text("raise ModuleNotFoundError('no harmonize here')")
with pytest.raises(harmonize.HarmonizeError, match="worker: no harmonize here; install this release on every node"):
    harmonize.convert(sys.argv[1], "lacking", engine="ray")
"""


def test_ray_imported_first_then_a_stopped_job_then_a_worker_without_harmonize(tmp_path):
    arguments = [sys.executable, write(tmp_path / "job.py", IN_ONE_PROCESS), EXAMPLES / "captions.csv"]
    result = subprocess.run(arguments, capture_output=True, text=True, timeout=120, cwd=tmp_path)
    assert result.returncode == 0, result.stderr


@pytest.fixture(scope="module")
def s3(tmp_path_factory):
    """Gives the URL of a key in a bucket."""
    if not shutil.which("weed"):
        pytest.skip("needs SeaweedFS's `weed` on PATH")
    ports = {
        f"{role}.port{kind}": free_port() for role in ("master", "volume", "filer", "s3") for kind in ("", ".grpc")
    }
    keys = {"AWS_ACCESS_KEY_ID": "test", "AWS_SECRET_ACCESS_KEY": "secret", "AWS_EC2_METADATA_DISABLED": "true"}
    folder = tmp_path_factory.mktemp("s3")
    flags = [
        "-ip=127.0.0.1",
        "-ip.bind=127.0.0.1",
        "-master.telemetry=false",
        "-s3",
        "-s3.port.iceberg=0",
        f"-dir={folder}",
    ]
    flags += ["-master.volumeSizeLimitMB=16", "-volume.max=50", *(f"-{name}={port}" for name, port in ports.items())]
    server = subprocess.Popen(
        ["weed", "server", *flags],
        cwd=folder,
        env=os.environ | keys,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
    )
    query = f"?endpoint_override=127.0.0.1:{ports['s3.port']}&scheme=http&region=us-east-1"
    try:
        with pytest.MonkeyPatch.context() as patch:
            for name, value in keys.items():
                patch.setenv(name, value)
            for _ in range(300):
                with socket.socket() as probe:
                    if probe.connect_ex(("127.0.0.1", ports["s3.port"])) == 0:
                        break
                time.sleep(0.2)
            store, bucket = pyarrow.fs.FileSystem.from_uri(f"s3://data{query}&allow_bucket_creation=true")
            store.create_dir(bucket)
            yield lambda key: f"s3://data/{key}{query}"
    finally:
        server.kill()
        server.wait()


def upload(url, content):
    store, path = pyarrow.fs.FileSystem.from_uri(url)
    with store.open_output_stream(path, compression=None) as stream:
        stream.write(content)


def test_jobs_read_and_write_an_object_store(s3, sample, tmp_path):
    upload(s3("in/captions.csv"), (EXAMPLES / "captions.csv").read_bytes())
    assert "secret" not in run("convert", s3("in/*.csv"), "--source", "captions", "-o", s3("one")).stdout
    assert_same_tables(harmonize.Dataset(s3("one")), harmonize.convert(EXAMPLES / "captions.csv", tmp_path / "local"))
    assert harmonize.validate(harmonize.merge([s3("one"), sample / "out/pedes"], s3("all"))).ok
    with pytest.raises(HarmonizeError, match="never replaced"):
        harmonize.convert(s3("in/captions.csv"), s3("one"), overwrite=True)


def test_a_broken_upload_is_no_dataset_and_only_its_own_job_resumes_it(s3, tmp_path, monkeypatch):
    source, read_bytes = EXAMPLES / "captions.csv", type(tmp_path).read_bytes

    def stop_at_manifest(path):
        if path.name == "manifest.json":
            raise KeyboardInterrupt
        return read_bytes(path)

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(type(tmp_path), "read_bytes", stop_at_manifest)
        harmonize.convert(source, s3("half"))
    with pytest.raises(HarmonizeError, match="no whole dataset"):
        harmonize.Dataset(s3("half"))
    with pytest.raises(HarmonizeError, match="another job"):
        harmonize.convert(write(tmp_path / "other.txt", "a man"), s3("half"))
    assert len(harmonize.convert(source, s3("half")).attributes()) == 20


def test_urls_that_only_fsspec_knows(tmp_path):
    harmonize.convert(EXAMPLES / "captions.csv", "memory://jobs/one")
    assert len(harmonize.Dataset("memory://jobs/one").persons()) == 10


def test_a_url_may_hold_spaces_and_any_letter(tmp_path):
    write(tmp_path / "my données/a.txt", "a man")
    harmonize.convert(f"file://{tmp_path}/my%20données/a.txt", f"file://{tmp_path}/my données/out")
    assert len(harmonize.Dataset(tmp_path / "my données/out").attributes()) == 1


def test_images_that_come_with_a_url_are_checked_for_leaks(tmp_path):
    store, picture = fsspec.filesystem("memory"), photo(tmp_path / "a.jpg", 1).read_bytes()
    store.pipe({"/shop/a.jpg": picture, "/shop/b.jpg": picture})
    store.pipe("/shop/rows.csv", b"person,image,split,text\n1,a.jpg,train,a man\n2,b.jpg,test,a man\n")
    assert table(harmonize.convert("memory://shop", tmp_path / "out"))["split"].tolist() == ["excluded", "test"]
