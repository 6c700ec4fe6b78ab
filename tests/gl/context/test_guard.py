"""A host's GL state neither changes our pixels nor is changed by us. PyOpenGL is the witness."""

import ctypes
import random

import hosting
import numpy as np
import pytest
from painter import solid

import glsprites as gs

GL = hosting.pyopengl()


def gl(names):
    return [getattr(GL, f"GL_{name}") for name in names.split()]


CAPABILITIES = gl("""
    BLEND CULL_FACE DEPTH_TEST STENCIL_TEST SCISSOR_TEST DITHER COLOR_LOGIC_OP POLYGON_SMOOTH
    LINE_SMOOTH MULTISAMPLE SAMPLE_ALPHA_TO_COVERAGE SAMPLE_ALPHA_TO_ONE SAMPLE_COVERAGE SAMPLE_MASK
    RASTERIZER_DISCARD FRAMEBUFFER_SRGB DEPTH_CLAMP POLYGON_OFFSET_FILL PRIMITIVE_RESTART
    PROGRAM_POINT_SIZE TEXTURE_CUBE_MAP_SEAMLESS CLIP_DISTANCE0 CLIP_DISTANCE5
""")
OLD_CAPABILITIES = gl("ALPHA_TEST POLYGON_STIPPLE FOG LIGHTING COLOR_SUM")
PIXEL_TRANSFER = gl("RED_SCALE GREEN_BIAS BLUE_SCALE ALPHA_SCALE ALPHA_BIAS MAP_COLOR")
PIXEL_STORE = [
    getattr(GL, f"GL_{way}_{name}")
    for way in ("PACK", "UNPACK")
    for name in "ROW_LENGTH SKIP_ROWS SKIP_PIXELS SKIP_IMAGES IMAGE_HEIGHT SWAP_BYTES".split()  # noqa: SIM905
]
BUFFERS = gl("ARRAY_BUFFER PIXEL_PACK_BUFFER PIXEL_UNPACK_BUFFER UNIFORM_BUFFER")
BLEND_STATE = gl("""
    BLEND_SRC_RGB BLEND_DST_RGB BLEND_SRC_ALPHA BLEND_DST_ALPHA BLEND_EQUATION_RGB
    BLEND_EQUATION_ALPHA COLOR_WRITEMASK
""")
VALUES = gl("""
    VIEWPORT SCISSOR_BOX POLYGON_MODE COLOR_CLEAR_VALUE BLEND_COLOR DEPTH_WRITEMASK DEPTH_FUNC
    DEPTH_RANGE STENCIL_FUNC STENCIL_WRITEMASK CULL_FACE_MODE FRONT_FACE LOGIC_OP_MODE
    PROVOKING_VERTEX PRIMITIVE_RESTART_INDEX PACK_ALIGNMENT
    UNPACK_ALIGNMENT DRAW_FRAMEBUFFER_BINDING READ_FRAMEBUFFER_BINDING RENDERBUFFER_BINDING
    READ_BUFFER DRAW_BUFFER0 DRAW_BUFFER1 DRAW_BUFFER2 CURRENT_PROGRAM VERTEX_ARRAY_BINDING
    ARRAY_BUFFER_BINDING ELEMENT_ARRAY_BUFFER_BINDING PIXEL_PACK_BUFFER_BINDING
    PIXEL_UNPACK_BUFFER_BINDING UNIFORM_BUFFER_BINDING ACTIVE_TEXTURE
""")
UNITS = *range(12), 31
FACTORS = gl("ZERO ONE SRC_ALPHA DST_COLOR ONE_MINUS_SRC_COLOR CONSTANT_COLOR")
EQUATIONS = gl("FUNC_ADD FUNC_SUBTRACT MIN MAX")


def has(extension):
    count = GL.glGetIntegerv(GL.GL_NUM_EXTENSIONS)
    return extension.encode() in (GL.glGetStringi(GL.GL_EXTENSIONS, i) for i in range(count))


def scramble_switches(dice, profile):
    for name in CAPABILITIES + (OLD_CAPABILITIES if profile != "core" else []):
        dice.choice([GL.glEnable, GL.glDisable])(name)
    for name in PIXEL_STORE:
        GL.glPixelStorei(name, dice.choice([0, 1, 3, 100]))
    for name in gl("PACK_ALIGNMENT UNPACK_ALIGNMENT"):
        GL.glPixelStorei(name, dice.choice([1, 2, 4, 8]))
    blends_by_buffer = has("GL_ARB_draw_buffers_blend")
    for index in range(3):
        dice.choice([GL.glEnablei, GL.glDisablei])(GL.GL_BLEND, index)
        factors, equations = dice.choices(FACTORS, k=4), dice.choices(EQUATIONS, k=2)
        if blends_by_buffer:
            GL.glBlendFuncSeparatei(index, *factors)
            GL.glBlendEquationSeparatei(index, *equations)
        else:
            GL.glBlendFuncSeparate(*factors)
            GL.glBlendEquationSeparate(*equations)
        GL.glColorMaski(index, *dice.choices([0, 1], k=4))
    GL.glClearColor(*(dice.random() for _ in range(4)))
    GL.glScissor(*dice.choices(range(20), k=4))
    GL.glDepthFunc(GL.GL_NEVER)
    GL.glDepthMask(dice.random() < 0.5)
    GL.glStencilFunc(GL.GL_NEVER, 0, 255)
    GL.glLogicOp(GL.GL_XOR)
    GL.glSampleCoverage(0.3, False)
    GL.glSampleMaski(0, 1)
    GL.glCullFace(dice.choice(gl("FRONT BACK FRONT_AND_BACK")))
    GL.glFrontFace(dice.choice(gl("CW CCW")))
    GL.glProvokingVertex(dice.choice(gl("FIRST_VERTEX_CONVENTION LAST_VERTEX_CONVENTION")))
    GL.glPrimitiveRestartIndex(dice.randrange(10))
    depths = gl("ZERO_TO_ONE NEGATIVE_ONE_TO_ONE")
    if has("GL_ARB_clip_control"):
        GL.glClipControl(dice.choice(gl("LOWER_LEFT UPPER_LEFT")), dice.choice(depths))
    for face in gl("FRONT_AND_BACK" if profile == "core" else "FRONT BACK"):
        GL.glPolygonMode(face, dice.choice(gl("POINT LINE FILL")))
    if profile != "core":
        GL.glAlphaFunc(GL.GL_GREATER, 0.9)
        for name in PIXEL_TRANSFER:
            GL.glPixelTransferf(name, dice.choice([0, 0.25, 1]))


def scramble_bindings(dice):
    GL.glBindVertexArray(GL.glGenVertexArrays(1))
    for target in [*BUFFERS, GL.GL_ELEMENT_ARRAY_BUFFER]:
        GL.glBindBuffer(target, dice.choice([0, GL.glGenBuffers(1)]))
    for unit in dice.sample(UNITS, len(UNITS)):
        GL.glActiveTexture(GL.GL_TEXTURE0 + unit)
        for target in gl("TEXTURE_2D TEXTURE_2D_ARRAY"):
            GL.glBindTexture(target, dice.choice([0, GL.glGenTextures(1)]))
        GL.glBindSampler(unit, dice.choice([0, GL.glGenSamplers(1)]))
    shader, program = GL.glCreateShader(GL.GL_VERTEX_SHADER), GL.glCreateProgram()
    GL.glShaderSource(shader, "#version 330\nvoid main() { gl_Position = vec4(0); }")
    GL.glCompileShader(shader)
    GL.glAttachShader(program, shader)
    GL.glLinkProgram(program)
    GL.glUseProgram(dice.choice([0, program]))


def bind_destination(dice):
    other = hosting.framebuffer((5, 5), attachments=2)
    GL.glReadBuffer(GL.GL_COLOR_ATTACHMENT1)
    if dice.random() < 0.3:
        GL.glBindFramebuffer(GL.GL_FRAMEBUFFER, 0)
    else:
        layout = dice.choice(["GL_RGBA8", "GL_SRGB8_ALPHA8"])
        samples = dice.choice([0, 4 if hosting.can_multisample() else 0])
        hosting.framebuffer((80, 60), layout, samples, dice.choice([1, 3]))
        GL.glReadBuffer(dice.choice(gl("NONE COLOR_ATTACHMENT0 COLOR_ATTACHMENT2")))
    if dice.random() < 0.5:
        GL.glBindFramebuffer(GL.GL_READ_FRAMEBUFFER, other)
    GL.glViewport(dice.randrange(16), dice.randrange(12), *hosting.SIZE)


def snapshot(profile):
    def numbers(name):
        found = (ctypes.c_double * 4)()
        GL.glGetDoublev(name, found)
        return list(found)

    assert GL.glGetError() == GL.GL_NO_ERROR
    is_old = profile != "core"
    state = {name: numbers(name) for name in VALUES + PIXEL_STORE + PIXEL_TRANSFER * is_old}
    state |= {name: GL.glIsEnabled(name) for name in CAPABILITIES + OLD_CAPABILITIES * is_old}
    if has("GL_ARB_clip_control"):
        state |= {name: numbers(name) for name in gl("CLIP_ORIGIN CLIP_DEPTH_MODE")}
    state |= {name: numbers(name) for name in BLEND_STATE}
    by_buffer = BLEND_STATE if has("GL_ARB_draw_buffers_blend") else gl("COLOR_WRITEMASK")
    for index in range(3):
        state["blending", index] = GL.glIsEnabledi(GL.GL_BLEND, index)
        for name in by_buffer:
            GL.glGetIntegeri_v(name, index, found := (ctypes.c_int * 4)())
            state[name, index] = list(found)
    for unit in UNITS:
        GL.glActiveTexture(GL.GL_TEXTURE0 + unit)
        for name in gl("TEXTURE_BINDING_2D TEXTURE_BINDING_2D_ARRAY SAMPLER_BINDING"):
            state[name, unit] = numbers(name)
    GL.glActiveTexture(int(state[GL.GL_ACTIVE_TEXTURE][0]))
    return state


@pytest.mark.parametrize("profile", ["core", "compatibility"])
@pytest.mark.parametrize("system", ["GLX", "EGL"])
@pytest.mark.parametrize("seed", range(4))
def test_random_state_changes_no_pixel_and_comes_back(display, system, profile, seed):
    dice, expected = random.Random(f"{system} {profile} {seed}"), hosting.expected()

    def unchanged_by(action):
        before = snapshot(profile)
        result = action()
        assert snapshot(profile) == before
        return result

    def scramble():
        bind_destination(dice)
        scramble_bindings(dice)
        scramble_switches(dice, profile)

    with hosting.host(system, profile, size=(80, 60)):
        if profile != "core":
            GL.glPolygonStipple(np.arange(128, dtype=np.uint8))
        scramble()
        device = unchanged_by(gs.Device.attach)
        for _ in range(4):
            scramble()
            scene = hosting.Scene()  # New textures, so that every round uploads.
            unchanged_by(lambda scene=scene: scene.draw(device))
            np.testing.assert_array_equal(unchanged_by(device.read), expected)
        unchanged_by(device.reset)
        unchanged_by(device.close)


@pytest.mark.parametrize("count", [1, 3, 8])
def test_the_units_of_an_effects_samplers_come_back(display, count):
    terms = "+".join(f"texture(t[{n}], uv + 1.0)" for n in range(count))
    glsl = f"uniform sampler2D t[{count}]; vec4 effect(vec4 c, vec2 uv) {{ return {terms}; }}"
    textures = [solid((1 << n, 0, 0)) for n in range(count)]
    effect, dice = gs.Effect(glsl, uniforms={"t": textures}), random.Random(count)
    with hosting.host(), gs.Device.attach() as device:
        manager, scenes = gs.SpriteManager(device), gs.SceneBatch(device, 2, (1, 1))
        for _ in range(3):
            scramble_bindings(dice)
            scramble_switches(dice, "core")
            before = snapshot("core")
            for each in manager, scenes:
                with each.state(effect=effect):
                    each.blit(textures[0], (0, 0))
            manager.finish_draw()
            assert device.read()[0, 0, 0] == 2**count - 1
            assert (scenes.render(clear="black")[..., 0] == 2**count - 1).all()
            assert snapshot("core") == before


def test_state_comes_back_after_an_error(display):
    with hosting.host(), gs.Device.attach() as device:
        scramble_bindings(dice := random.Random(0))
        scramble_switches(dice, "core")
        before, manager = snapshot("core"), gs.SpriteManager(device)
        with manager.state(effect=gs.Effect("vec4 effect(vec4 color, vec2 uv) { mistake }")):
            manager.draw_rect((0, 0, 4, 4), "red")
        with pytest.raises(gs.DeviceError, match="effect"):
            manager.finish_draw()
        assert snapshot("core") == before


def test_without_the_guard_the_pixels_and_the_destination_still_hold(display):
    expected, dice = hosting.expected(), random.Random(1)
    kept = gl("VIEWPORT DRAW_FRAMEBUFFER_BINDING READ_FRAMEBUFFER_BINDING DRAW_BUFFER1")
    with hosting.host(size=(80, 60)), gs.Device.attach(guard=False) as device:
        for _ in range(4):
            bind_destination(dice)
            scramble_bindings(dice)
            scramble_switches(dice, "core")
            before = snapshot("core")
            np.testing.assert_array_equal(hosting.Scene().pixels(device), expected)
            after = snapshot("core")
            assert [after[name] for name in kept] == [before[name] for name in kept]
