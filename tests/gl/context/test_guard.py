"""A host's GL state neither changes our pixels nor is changed by us. PyOpenGL is the witness."""

import ctypes
import random
from functools import partial

import hosting
import numpy as np
import pytest
from painter import solid

import glsprites as gs

GL = hosting.pyopengl()


def gl(names):
    return [getattr(GL, f"GL_{name}") for name in names.split()]


CAPABILITIES = gl("""
    BLEND CULL_FACE DEPTH_TEST STENCIL_TEST SCISSOR_TEST DITHER SAMPLE_ALPHA_TO_COVERAGE
    SAMPLE_COVERAGE RASTERIZER_DISCARD POLYGON_OFFSET_FILL
""")
DESKTOP_CAPABILITIES = gl("""
    COLOR_LOGIC_OP POLYGON_SMOOTH LINE_SMOOTH MULTISAMPLE SAMPLE_ALPHA_TO_ONE SAMPLE_MASK
    FRAMEBUFFER_SRGB DEPTH_CLAMP PRIMITIVE_RESTART PROGRAM_POINT_SIZE TEXTURE_CUBE_MAP_SEAMLESS
    CLIP_DISTANCE0 CLIP_DISTANCE5
""")
ES_EXTENSIONS = {
    "GL_EXT_sRGB_write_control": gl("FRAMEBUFFER_SRGB"),
    "GL_EXT_depth_clamp": gl("DEPTH_CLAMP"),
    "GL_EXT_clip_cull_distance": gl("CLIP_DISTANCE0 CLIP_DISTANCE5"),
    "GL_OES_sample_shading": gl("SAMPLE_SHADING"),
}
OLD_CAPABILITIES = gl("ALPHA_TEST POLYGON_STIPPLE FOG LIGHTING COLOR_SUM")
PIXEL_TRANSFER = gl("RED_SCALE GREEN_BIAS BLUE_SCALE ALPHA_SCALE ALPHA_BIAS MAP_COLOR")
PIXEL_STORE = gl("""
    PACK_ROW_LENGTH PACK_SKIP_ROWS PACK_SKIP_PIXELS UNPACK_ROW_LENGTH UNPACK_SKIP_ROWS
    UNPACK_SKIP_PIXELS UNPACK_SKIP_IMAGES UNPACK_IMAGE_HEIGHT
""")
DESKTOP_PIXEL_STORE = gl("PACK_SKIP_IMAGES PACK_IMAGE_HEIGHT PACK_SWAP_BYTES UNPACK_SWAP_BYTES")
BUFFERS = gl("ARRAY_BUFFER PIXEL_PACK_BUFFER PIXEL_UNPACK_BUFFER UNIFORM_BUFFER")
BLEND_STATE = gl("""
    BLEND_SRC_RGB BLEND_DST_RGB BLEND_SRC_ALPHA BLEND_DST_ALPHA BLEND_EQUATION_RGB
    BLEND_EQUATION_ALPHA COLOR_WRITEMASK
""")
VALUES = gl("""
    VIEWPORT SCISSOR_BOX COLOR_CLEAR_VALUE BLEND_COLOR DEPTH_WRITEMASK DEPTH_FUNC
    DEPTH_RANGE STENCIL_FUNC STENCIL_WRITEMASK CULL_FACE_MODE FRONT_FACE PACK_ALIGNMENT
    UNPACK_ALIGNMENT DRAW_FRAMEBUFFER_BINDING READ_FRAMEBUFFER_BINDING RENDERBUFFER_BINDING
    READ_BUFFER DRAW_BUFFER0 DRAW_BUFFER1 DRAW_BUFFER2 CURRENT_PROGRAM VERTEX_ARRAY_BINDING
    ARRAY_BUFFER_BINDING ELEMENT_ARRAY_BUFFER_BINDING PIXEL_PACK_BUFFER_BINDING
    PIXEL_UNPACK_BUFFER_BINDING UNIFORM_BUFFER_BINDING ACTIVE_TEXTURE
""")
DESKTOP_VALUES = gl("POLYGON_MODE LOGIC_OP_MODE PROVOKING_VERTEX PRIMITIVE_RESTART_INDEX")
UNITS = *range(12), 31
FACTORS = gl("ZERO ONE SRC_ALPHA DST_COLOR ONE_MINUS_SRC_COLOR CONSTANT_COLOR")
EQUATIONS = gl("FUNC_ADD FUNC_SUBTRACT MIN MAX")


def has(extension):
    count = GL.glGetIntegerv(GL.GL_NUM_EXTENSIONS)
    return extension.encode() in (GL.glGetStringi(GL.GL_EXTENSIONS, i) for i in range(count))


def capabilities(profile):
    if profile != "es":
        return CAPABILITIES + DESKTOP_CAPABILITIES + OLD_CAPABILITIES * (profile != "core")
    names = CAPABILITIES + gl("PRIMITIVE_RESTART_FIXED_INDEX")
    if GL.glGetString(GL.GL_VERSION) >= b"OpenGL ES 3.1":
        names += gl("SAMPLE_MASK")
    return names + [name for key, some in ES_EXTENSIONS.items() if has(key) for name in some]


def pixel_store(profile):
    return PIXEL_STORE + DESKTOP_PIXEL_STORE * (profile != "es")


def blends_by_buffer():
    return has("GL_ARB_draw_buffers_blend") or has("GL_EXT_draw_buffers_indexed")


def masks_by_buffer(profile):
    return profile != "es" or blends_by_buffer()


def has_clip_control():
    return has("GL_ARB_clip_control") or has("GL_EXT_clip_control")


def scramble_switches(dice, profile):
    for name in capabilities(profile):
        dice.choice([GL.glEnable, GL.glDisable])(name)
    for name in pixel_store(profile):
        GL.glPixelStorei(name, dice.choice([0, 1, 3, 100]))
    for name in gl("PACK_ALIGNMENT UNPACK_ALIGNMENT"):
        GL.glPixelStorei(name, dice.choice([1, 2, 4, 8]))
    for index in range(3):
        factors, equations = dice.choices(FACTORS, k=4), dice.choices(EQUATIONS, k=2)
        if blends_by_buffer():
            GL.glBlendFuncSeparatei(index, *factors)
            GL.glBlendEquationSeparatei(index, *equations)
        else:
            GL.glBlendFuncSeparate(*factors)
            GL.glBlendEquationSeparate(*equations)
        if masks_by_buffer(profile):
            dice.choice([GL.glEnablei, GL.glDisablei])(GL.GL_BLEND, index)
            GL.glColorMaski(index, *dice.choices([0, 1], k=4))
        else:
            GL.glColorMask(*dice.choices([0, 1], k=4))
    GL.glClearColor(*(dice.random() for _ in range(4)))
    GL.glScissor(*dice.choices(range(20), k=4))
    GL.glDepthFunc(GL.GL_NEVER)
    GL.glDepthMask(dice.random() < 0.5)
    GL.glDepthRangef(dice.random(), dice.random())
    GL.glStencilFunc(GL.GL_NEVER, 0, 255)
    GL.glSampleCoverage(0.3, False)
    if GL.GL_SAMPLE_MASK in capabilities(profile):
        GL.glSampleMaski(0, 1)
    if GL.GL_SAMPLE_SHADING in capabilities(profile):
        GL.glMinSampleShading(1)
    GL.glCullFace(dice.choice(gl("FRONT BACK FRONT_AND_BACK")))
    GL.glFrontFace(dice.choice(gl("CW CCW")))
    depths = gl("ZERO_TO_ONE NEGATIVE_ONE_TO_ONE")
    if has_clip_control():
        GL.glClipControl(dice.choice(gl("LOWER_LEFT UPPER_LEFT")), dice.choice(depths))
    if profile != "es":
        scramble_desktop_switches(dice, profile)


def scramble_desktop_switches(dice, profile):
    GL.glLogicOp(GL.GL_XOR)
    GL.glProvokingVertex(dice.choice(gl("FIRST_VERTEX_CONVENTION LAST_VERTEX_CONVENTION")))
    GL.glPrimitiveRestartIndex(dice.randrange(10))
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
    program = GL.glCreateProgram()
    version = "300 es" if GL.glGetString(GL.GL_VERSION).startswith(b"OpenGL ES") else "330"
    for kind in gl("VERTEX_SHADER FRAGMENT_SHADER"):
        shader = GL.glCreateShader(kind)
        GL.glShaderSource(shader, f"#version {version}\nvoid main() {{}}")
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
        if profile == "es":
            GL.glGetFloatv(name, found := (ctypes.c_float * 4)())
        else:
            GL.glGetDoublev(name, found := (ctypes.c_double * 4)())
        return list(found)

    assert GL.glGetError() == GL.GL_NO_ERROR
    names = VALUES + pixel_store(profile) + DESKTOP_VALUES * (profile != "es")
    names += PIXEL_TRANSFER * (profile == "compatibility")
    state = {name: numbers(name) for name in names}
    state |= {name: GL.glIsEnabled(name) for name in capabilities(profile)}
    if has_clip_control():
        state |= {name: numbers(name) for name in gl("CLIP_ORIGIN CLIP_DEPTH_MODE")}
    state |= {name: numbers(name) for name in BLEND_STATE}
    by_buffer = BLEND_STATE if blends_by_buffer() else gl("COLOR_WRITEMASK")
    for index in range(3 if masks_by_buffer(profile) else 0):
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


def sampled(device):
    """Draw with an effect that has textures of its own, on units 3 and 4."""
    noise = gs.Texture(np.random.default_rng(0).integers(0, 256, (4, 4, 3), np.uint8))
    glsl = """uniform sampler2D first, second;
    vec4 effect(vec4 color, vec2 uv) {
        return texelFetch(first, ivec2(gs_pixel) % 4, 0) * texelFetch(second, ivec2(1), 0);
    }"""
    manager = gs.SpriteManager(device)
    with manager.state(effect=gs.Effect(glsl, uniforms={"first": noise, "second": noise})):
        manager.draw_rect((0, 0, 30, 20), "white")
    manager.finish_draw(clear="navy")
    return device.read()


def shared_both_ways(device):
    manager, target = gs.SpriteManager(device), gs.RenderTarget((2, 2))
    manager.finish_draw(clear="gold", target=target)
    manager.blit(
        device.wrap_texture(device.gl_texture(target, premultiplied=False), (2, 2)), (0, 0)
    )
    manager.finish_draw()
    assert device.read()[1, 1].tolist() == [255, 215, 0, 255]


@pytest.mark.parametrize("profile", ["core", "compatibility", "es"])
@pytest.mark.parametrize("system", ["GLX", "EGL"])
@pytest.mark.parametrize("seed", range(4))
def test_random_state_changes_no_pixel_and_comes_back(display, system, profile, seed):
    dice = random.Random(f"{system} {profile} {seed}")
    with gs.Device.headless(hosting.SIZE) as headless:
        sampled_headless = sampled(headless)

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
        if profile == "compatibility":
            GL.glPolygonStipple(np.arange(128, dtype=np.uint8))
        scramble()
        device = unchanged_by(gs.Device.attach)
        for _ in range(4):
            scramble()
            scene = hosting.Scene()  # New textures, so that every round uploads.
            unchanged_by(lambda scene=scene: scene.draw(device))
            hosting.assert_is_scene(unchanged_by(device.read))
        scramble()
        np.testing.assert_array_equal(unchanged_by(lambda: sampled(device)), sampled_headless)
        scramble()
        unchanged_by(lambda: shared_both_ways(device))
        for options in {"depth_test": True}, {"ids": np.zeros(hosting.SIZE[::-1], np.uint32)}:
            scramble()
            (manager := gs.SpriteManager(device)).blit(solid((9, 9, 9)), (0, 0), mask_id=3)
            unchanged_by(partial(manager.finish_draw, **options))
        assert options["ids"].sum() == options["ids"][0, 0] == 3
        unchanged_by(device.reset)
        unchanged_by(device.close)


@pytest.mark.parametrize("count", [1, 3, 8])
def test_the_units_of_an_effects_samplers_come_back(display, count):
    terms = "+".join(f"texture(t[{n}], uv + 1.0)" for n in range(count))
    glsl = f"uniform sampler2D t[{count}]; vec4 effect(vec4 c, vec2 uv) {{ return {terms}; }}"
    textures = [solid((1 << n, 0, 0)) for n in range(count)]
    effect, dice = gs.Effect(glsl, uniforms={"t": textures}), random.Random(count)
    profile = hosting.usual_profile()
    with hosting.host(), gs.Device.attach() as device:
        manager, scenes = gs.SpriteManager(device), gs.SceneBatch(device, 2, (1, 1))
        for _ in range(3):
            scramble_bindings(dice)
            scramble_switches(dice, profile)
            before = snapshot(profile)
            for each in manager, scenes:
                with each.state(effect=effect):
                    each.blit(textures[0], (0, 0))
            manager.finish_draw()
            assert device.read()[0, 0, 0] == 2**count - 1
            assert (scenes.render(clear="black")[..., 0] == 2**count - 1).all()
            assert snapshot(profile) == before


def test_state_comes_back_after_an_error(display):
    profile = hosting.usual_profile()
    with hosting.host(), gs.Device.attach() as device:
        scramble_bindings(dice := random.Random(0))
        scramble_switches(dice, profile)
        before, manager = snapshot(profile), gs.SpriteManager(device)
        with manager.state(effect=gs.Effect("vec4 effect(vec4 color, vec2 uv) { mistake }")):
            manager.draw_rect((0, 0, 4, 4), "red")
        with pytest.raises(gs.DeviceError, match="effect"):
            manager.finish_draw()
        assert snapshot(profile) == before


def test_without_the_guard_the_pixels_and_the_destination_still_hold(display):
    dice, profile = random.Random(1), hosting.usual_profile()
    kept = gl("VIEWPORT DRAW_FRAMEBUFFER_BINDING READ_FRAMEBUFFER_BINDING DRAW_BUFFER1")
    with hosting.host(size=(80, 60)), gs.Device.attach(guard=False) as device:
        for _ in range(4):
            bind_destination(dice)
            scramble_bindings(dice)
            scramble_switches(dice, profile)
            before = snapshot(profile)
            hosting.assert_is_scene(hosting.Scene().pixels(device))
            after = snapshot(profile)
            assert [after[name] for name in kept] == [before[name] for name in kept]
