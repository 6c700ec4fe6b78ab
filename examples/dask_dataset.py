"""Render a labelled data set on Dask workers, each with one device.

FOLDER gets preview.png and shards of up to 256 scenes. A shard is an .npz file of `images`
(n, 64, 64, 3), `labels` (n, 4) that index `names`, and `boxes` (n, 4, 4) as x, y, width and
height. A shard depends only on its number, so any number of workers gives the same data.
"""

import argparse
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Any

import dask.config
import numpy as np
from distributed import Client, LocalCluster, Worker, WorkerPlugin, as_completed, get_worker
from PIL import Image
from stage import ART
from tqdm import tqdm  # type: ignore[import-untyped]

import glsprites as gs

SIDE, OBJECTS, SHARD = 64, 4, 256
NAMES = ["rose_bush", "boulder", "mushroom", "stump", "barrel", "pumpkin", "lantern", "well"]


def render(device: gs.Device, sheet: gs.Sheet, number: int, count: int) -> dict[str, Any]:
    """Return the arrays of one shard."""
    rng = np.random.default_rng(number)
    labels = rng.integers(len(sheet), size=(count, OBJECTS))
    sizes = np.array([frame.rect[2:] for frame in sheet])[labels]
    corners = rng.integers(0, SIDE - sizes, endpoint=True)
    scenes = gs.SceneBatch(device, count, (SIDE, SIDE))
    scenes.draw_many(sheet, corners, labels, shadow_depth=2, order=(corners + sizes)[..., 1])
    backgrounds = rng.integers((90, 140, 80), (220, 210, 170), (count, 3))
    images = scenes.render(clear=backgrounds, sort=True)
    return {"images": images, "labels": labels, "boxes": np.dstack([corners, sizes])}


class Studio(WorkerPlugin):
    """Gives each worker, even one that joins later, the sheet and a device.

    A device belongs to the thread that opened it, and Dask runs a task on any of a worker's
    threads. So the device gets a thread of its own, and tasks hand their drawing to that.
    """

    name = "glsprites-studio"

    def __init__(self, sheet: gs.Sheet) -> None:
        self.sheet = sheet  # A sheet pickles with its pixels, so workers need no files.

    def setup(self, worker: Worker) -> None:
        self.thread = ThreadPoolExecutor(1)
        self.device = self.thread.submit(gs.Device.headless, (1, 1)).result()

    def teardown(self, worker: Worker) -> None:
        self.thread.submit(self.device.close).result()
        self.thread.shutdown()


def render_on_worker(number: int, count: int) -> tuple[int, dict[str, Any]]:
    studio: Any = get_worker().plugins["glsprites-studio"]
    return number, studio.thread.submit(render, studio.device, studio.sheet, number, count).result()


@contextmanager
def connect(scheduler: str | None, workers: int) -> Iterator[Client]:
    """Give a client of a scheduler, or else of a new cluster that listens on loopback alone."""
    with ExitStack() as stack:
        # OpenGL cannot follow a fork, so workers must start as fresh processes.
        stack.enter_context(dask.config.set({"distributed.worker.multiprocessing-method": "spawn"}))
        cluster = scheduler or stack.enter_context(
            LocalCluster(  # type: ignore[no-untyped-call]
                n_workers=workers,
                threads_per_worker=1,
                host="127.0.0.1",
                dashboard_address=None,
                scheduler_kwargs={"dashboard_address": "127.0.0.1:0"},  # Its health checks.
            )
        )
        yield stack.enter_context(Client(cluster))  # type: ignore[no-untyped-call]


def write_dataset(client: Client, folder: Path, total: int) -> None:
    """Render on the cluster and save here, so that the workers need no shared disk."""
    props = gs.Sheet.load(ART / "props.png", anchor="topleft")
    client.register_plugin(Studio(gs.Sheet(props[name] for name in NAMES)))
    counts = [min(SHARD, total - first) for first in range(0, total, SHARD)]
    futures = client.map(render_on_worker, range(len(counts)), counts)
    finished = as_completed(futures)  # type: ignore[no-untyped-call]
    for future in tqdm(finished, total=len(counts), unit="shard", disable=None):
        number, shard = future.result()
        future.release()  # The worker may now forget it.
        np.savez_compressed(folder / f"shard-{number:05}.npz", names=NAMES, **shard)
        if number == 0:
            grid = np.resize(shard["images"], (3, 6, SIDE, SIDE, 3))
            preview = np.vstack([np.hstack(row) for row in grid])
            Image.fromarray(preview).save(folder / "preview.png")
    client.unregister_worker_plugin(Studio.name)  # type: ignore[no-untyped-call]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, metavar="FOLDER", help="a new or empty folder")
    parser.add_argument("--scenes", type=int, default=4096, help="how many (default: 4096)")
    parser.add_argument("--workers", type=int, default=2, help="local processes (default: 2)")
    parser.add_argument("--scheduler", metavar="ADDRESS", help="use this cluster, not a local one")
    args = parser.parse_args()
    if min(args.scenes, args.workers) < 1:
        parser.error("--scenes and --workers must be at least 1")
    if args.folder.is_file() or any(args.folder.glob("*")):
        parser.error(f"{args.folder} is in use; name a new or empty folder")
    args.folder.mkdir(parents=True, exist_ok=True)
    with connect(args.scheduler, args.workers) as client:
        write_dataset(client, args.folder, args.scenes)
    print(f"wrote {args.scenes} scenes to {args.folder}")


if __name__ == "__main__":
    main()
