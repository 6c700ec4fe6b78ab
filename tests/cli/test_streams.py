import os
import subprocess
import sys
from pathlib import Path

import pytest

TEMPLATE = str(Path(__file__).parents[1] / "fixtures" / "template-v1.png")
COMMAND = [sys.executable, "-m", "glsprites"]


@pytest.mark.parametrize(
    ("encoding", "shown"),
    [("ascii", rb"\xe9\u6b69"), ("cp1252", b"\xe9\\u6b69"), ("utf-8", "é歩".encode())],
)
def test_what_the_output_cannot_encode_is_escaped(tmp_path, encoding, shown):
    result = subprocess.run(
        [*COMMAND, "pack", TEMPLATE, "-o", "é歩.png"],
        cwd=tmp_path,
        env=os.environ | {"PYTHONIOENCODING": encoding},
        capture_output=True,
    )
    assert (result.returncode, result.stderr) == (0, b"")
    assert result.stdout.startswith(b"wrote " + shown + b".png")


@pytest.mark.parametrize("arguments", [["info", TEMPLATE], ["--help"]])
@pytest.mark.parametrize("unbuffered", ["", "1"])
def test_a_reader_that_has_gone_is_not_reported(arguments, unbuffered):
    reader, writer = os.pipe()
    os.close(reader)
    env = os.environ | {"PYTHONUNBUFFERED": unbuffered}
    result = subprocess.run([*COMMAND, *arguments], stdout=writer, stderr=subprocess.PIPE, env=env)
    os.close(writer)
    assert result.stderr == b"" and result.returncode in (0, 1)


@pytest.mark.skipif(sys.platform != "linux", reason="needs a POSIX shell and /dev/full")
@pytest.mark.parametrize(
    ("source", "redirection", "status", "complaint"),
    [
        (TEMPLATE, ">&-", 0, ""),
        ("gone.png", "2>&-", 1, ""),
        ("gone.png", "2>/dev/full", 1, ""),
        (TEMPLATE, ">/dev/full", 1, "glsprites: error: [Errno 28] No space left on device\n"),
    ],
)
def test_closed_and_full_streams(source, redirection, status, complaint):
    command = ["sh", "-c", f'"$@" {redirection}', "sh", *COMMAND, "info", source]
    result = subprocess.run(command, capture_output=True, text=True)
    assert (result.returncode, result.stdout, result.stderr) == (status, "", complaint)
