"""Runs `doctor --check`: draws each feature's scene, and compares it with what numpy expects."""

import numpy as np

from glsprites.cli import expected, versions
from glsprites.cli.features import FEATURES, Feature
from glsprites.device import Device
from glsprites.errors import DeviceError
from glsprites.manager import SpriteManager


def check(gpu: int | None) -> bool:
    """Print a line for each feature and then a summary, and say whether all were right."""
    failed = []
    width = max(map(len, FEATURES))
    with Device.headless(expected.SIZE, gpu=gpu) as device:
        driver = versions.driver(device)
        for name, feature in FEATURES.items():
            is_right, verdict = judged(feature, device)
            print(f"{name:{width}}  {verdict}", flush=True)  # The next scene may crash the driver.
            if not is_right:
                failed.append(name)
    score = f"{len(FEATURES) - len(failed)} of {len(FEATURES)} features match"
    outcome = f"FAILED ({', '.join(failed)})" if failed else "PASSED"
    print(f"{outcome}: {score} on {driver}; {versions.program()}, {versions.python()}")
    return not failed


def judged(feature: Feature, device: Device) -> tuple[bool, str]:
    """Draw a feature's scene. Return whether it was right, and a few words on it."""
    try:
        drawn, wanted = feature.scene(device, SpriteManager(device))
    except DeviceError as error:
        return False, f"FAILED: {' '.join(str(error).split())}"
    errors = abs(drawn - np.rint(wanted * 255)).max(axis=-1)
    worst = int(errors.max())
    if worst <= feature.tolerance:
        return True, f"ok, within {worst} of 255" if worst else "ok"
    *_, y, x = np.unravel_index(errors.argmax(), errors.shape)
    count = np.count_nonzero(errors > feature.tolerance)
    return False, f"FAILED: {count} of {errors.size} pixels differ, by up to {worst} at ({x}, {y})"
