"""An effect may use any name but a `gs_` one for itself, whichever names our own shaders have."""

import re
from pathlib import Path

import numpy as np
import pytest
from painter import noise, render

import glsprites as gs
from glsprites.batch.batcher import FEATURES

NAMES = [
    *("MARGIN", "TILE", "PADDED", "smaller_level", "VARYING", "Quad", "pad", "pixel", "params"),
    *("main", "run_effect", "shadow_color", "c_", "glsprites_pad", "DUAL"),
]
# Each form is a head and a body, in which `@` stands for the name and `$` for its number. All
# give 0.2.
FORMS = {
    "uniform": ("uniform float @;", "float x = @;"),
    "member": ("struct S$ { float @; }; uniform S$ s$;", "float x = s$.@;"),
    "constant": ("const float @ = 0.2;", "float x = @;"),
    "function": ("float @(float a) { return a; }", "float x = @(0.2);"),
    "parameter": ("float f$(float @) { return @; }", "float x = f$(0.2);"),
    "local": ("", "float @ = 0.2; float x = @;"),
    "macro": ("#define @ 0.2", "float x = @;"),
    "default": ("#ifndef @\n#define @ 0.2\n#endif", "float x = @;"),
    "switch": ("#ifdef @\n#error\n#endif", "float x = 0.2;"),
    "expansion": ("#define DECLARE$ const float @ = 0.2;\nDECLARE$", "float x = @;"),
    "argument": ("#define DECLARE$(n) const float n = 0.2;\nDECLARE$(@)", "float x = @;"),
}
UNIFORMS = {"uniform": "@", "member": "s$.@"}


def effect_of(form, names):
    """Return an effect that declares some names. Each gives the red of every so many columns."""

    def for_each(text):
        return [text.replace("@", name).replace("$", str(n)) for n, name in enumerate(names)]

    head, body = FORMS[form]
    uses = for_each(f"if (int(gs_pixel.x) % {len(names)} == $) {{ {body} red = x; }}")
    start, end = "vec4 effect(vec4 c, vec2 uv) { float red = 0.0;", "return vec4(red, uv, 1.0); }"
    uniforms = dict.fromkeys(for_each(UNIFORMS[form]), 0.2) if form in UNIFORMS else {}
    return gs.Effect("\n".join([*for_each(head), start, *uses, end]), uniforms=uniforms)


def drawn(manager, effect):
    with manager.state(effect=effect):
        manager.blit(gs.Texture(noise(np.random.default_rng(0), 2, 2)), (0.5, 0.5), scale=20)
    return render(manager)


@pytest.mark.parametrize("form", FORMS)
def test_any_name_may_be_declared_in_any_way(manager, form):
    expected = drawn(manager, effect_of(form, ["ordinary"]))
    assert (expected[5, : len(NAMES), 0] == 51).all()
    np.testing.assert_array_equal(drawn(manager, effect_of(form, NAMES)), expected)


def test_every_global_of_our_shaders_may_be_declared_at_once(manager):
    folder = Path(__file__).parents[2] / "shaders"
    source = "".join(path.read_text("utf-8") for path in folder.glob("*.[gvf]*"))
    declared = r"\b(?:void|bool|int|float|vec\d|sampler2D|struct|#if) ([a-zA-Z]\w+)"
    found = {*re.findall(declared, source), *FEATURES} - {
        "uv",
        "size",
        "step",
        "length",
        "distance",
    }
    names = sorted(name for name in found if not name.startswith("gs_"))
    assert len(names) > 100
    glsl = "".join(f"uniform float {name};" for name in names)
    sums = "".join(f"all_of_them += {name};" for name in names)  # WebGL refuses one long sum.
    glsl += f"vec4 effect(vec4 c, vec2 uv) {{ float all_of_them = 0.0; {sums}"
    glsl += "return vec4(all_of_them / 255.0, 0, 0, 1); }"
    effect = gs.Effect(glsl, uniforms=dict.fromkeys(names, 51 / len(names)), pad=1)
    assert drawn(manager, effect)[30, 50].tolist() == [51, 0, 0, 255]


@pytest.mark.parametrize("name", ["gs_tint", "gs_size"])
def test_a_gs_name_cannot_be_declared_again(manager, name):
    with pytest.raises(gs.DeviceError, match=f"(?s)line 1 of the effect.*{name}"):
        drawn(manager, effect_of("constant", [name]))


def test_an_error_spells_a_name_as_the_effect_does(manager):
    with pytest.raises(gs.DeviceError, match="line 1 of the effect") as caught:
        drawn(manager, gs.Effect("vec4 effect(vec4 c, vec2 uv) { return main; }"))
    assert "gs_" not in str(caught.value)
