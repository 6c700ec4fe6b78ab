"""The shape of the package: its layers, and the names that are promised to users."""

import ast
import graphlib
import subprocess
import sys
from pathlib import Path

import glsprites as gs
import glsprites.testing

PACKAGE = Path(gs.__file__).parent

# Lowest first. A module may import from its own row and from the rows above it.
LAYERS = [
    ["errors", "checks"],
    ["files"],
    ["model"],
    ["formats"],
    ["text"],
    ["assets"],
    ["batch", "drawables"],
    ["gl"],
    ["device", "manager", "scenes"],
    ["window", "testing"],
    ["__init__"],
    ["cli", "__main__"],
]
HEIGHT = {name: height for height, names in enumerate(LAYERS) for name in names}


def imports():
    """Map each module, such as `gl.api`, to the full names of all that it imports."""
    found = {}
    for path in PACKAGE.rglob("*.py"):
        names = found[".".join(path.relative_to(PACKAGE).with_suffix("").parts)] = set()
        for node in ast.walk(ast.parse(path.read_text("utf-8"))):
            if isinstance(node, ast.Import):
                names.update(alias.name for alias in node.names)
            elif isinstance(node, ast.ImportFrom):
                names.update([node.module, *(f"{node.module}.{each.name}" for each in node.names)])
    return found


def own_imports():
    modules = imports()
    return {
        module: {name.removeprefix("glsprites.") for name in names if "glsprites." in name}
        & set(modules)
        for module, names in modules.items()
    }


def test_imports_point_down_and_never_round():
    graph = own_imports()
    assert "gl.renderer" in graph["manager"]
    for module, imported in graph.items():
        for other in imported:
            assert HEIGHT[other.split(".")[0]] <= HEIGHT[module.split(".")[0]], (module, other)
    graphlib.TopologicalSorter(graph).prepare()


def test_moderngl_and_glfw_each_have_one_user():
    modules = imports()
    assert {name.split(".")[0] for name in modules if "moderngl" in modules[name]} == {"gl"}
    assert len([name for name in modules if "glfw" in modules[name]]) == 1
    script = "import sys, glsprites.cli; sys.exit(bool({'glfw', 'OpenGL'} & set(sys.modules)))"
    assert subprocess.run([sys.executable, "-c", script]).returncode == 0


def test_the_public_names_are_these():
    assert set(gs.__all__) == {
        *("Device", "Window", "SpriteManager", "DrawStats", "SceneBatch"),
        *("Texture", "RenderTarget", "Sheet", "Frame", "Animation", "Font"),
        *(
            "Sprite",
            "TextSprite",
            "VERTEX_DTYPE",
            "SpriteLayer",
        ),
        *("TileLayer", "TileMap", "MapLayer", "MapObject", "MapTile"),
        *("Camera", "Effect", "hit", "pick", "AssetError", "DeviceError"),
    }
    assert glsprites.testing.__all__ == ["assert_matches"]
